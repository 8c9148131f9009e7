import type { UsageReport } from '../modules/pricing/cost.js';
import { wholeInput } from '../core/calls/usage.js';
import { type Model, modelNamed } from '../core/models/model.js';
import type { InputCounter } from '../engine/calls/tighten.js';
import type { Context } from '../engine/context.js';
import type { Conversation, CountRequest, SeenInput } from './apis/api.js';
import type { Provider, ProviderRequest } from './provider.js';

/** The input that providers reported for this process's latest conversations, oldest first. It holds only hashes. */
export type SeenInputs = Map<string, SeenInput>;

const MOST_SEEN_INPUTS = 20_000;
const COUNT_TIMEOUT_MILLISECONDS = 10_000;
const LONGEST_COUNT_REPLY = 65_536;

/** A request's input with none of its text. */
export interface SentInput extends Pick<SeenInput, 'system'> {
  readonly id: string;
  /** From what the provider reported for the start of the same conversation. */
  readonly bound?: number;
}

export function rememberInput(seenInputs: SeenInputs, { id, system }: SentInput, usage: UsageReport): void {
  if (usage.passes || wholeInput(usage) === 0) return;
  seenInputs.delete(id);
  seenInputs.set(id, { tokens: wholeInput(usage), system });
  if (seenInputs.size > MOST_SEEN_INPUTS) seenInputs.delete(seenInputs.keys().next().value ?? '');
}

/** Counts one request's input by what its provider has said, or will say for nothing. */
export class ConversationCounter implements InputCounter {
  constructor(
    private readonly context: Context,
    private readonly gateway: { readonly provider: Provider; readonly seenInputs: SeenInputs },
    private readonly request: Pick<ProviderRequest, 'headers' | 'signal'>,
    private readonly conversation: Conversation,
  ) {}

  /** A count holds for one tokenizer, and one caller learns nothing of another's prompts. */
  #scope({ provider, id }: Model): string {
    return JSON.stringify([this.context.caller.name, provider, id]);
  }

  recall(model: Model): number | undefined {
    return this.conversation.boundFrom(this.#scope(model), this.gateway.seenInputs);
  }

  /** What to keep of the request while `name` answers it. Only a stream can be charged by its bound. */
  sentTo(name: string, streams = false): SentInput {
    const model = modelNamed(this.context.policy, name);
    const [id, { system }] = this.conversation.seen(this.#scope(model), 0);
    return { id, system, bound: streams ? this.recall(model) : undefined };
  }

  route(model: Model): (() => Promise<number | undefined>) | undefined {
    const settings = this.context.policy.providers.get(model.provider ?? '');
    const count = this.conversation.countRequest(model.id);
    // Whatever goes wrong with the count, the bound that it would have replaced still stands.
    return settings?.count_tokens && count
      ? () => this.#ask(settings, count).catch(() => undefined)
      : undefined;
  }

  async #ask(settings: ProviderRequest['settings'], count: CountRequest): Promise<number | undefined> {
    const { headers } = this.request;
    const signal = AbortSignal.any([this.request.signal, AbortSignal.timeout(COUNT_TIMEOUT_MILLISECONDS)]);
    const reply = await this.gateway.provider.send({
      settings,
      path: count.path,
      headers,
      signal,
      ...count.outgoing(),
    });
    let text = '';
    for await (const chunk of reply.body) {
      text += Buffer.from(chunk).toString();
      if (text.length > LONGEST_COUNT_REPLY) return undefined;
    }
    return reply.status === 200 ? count.readBound(text) : undefined;
  }
}
