import { amend } from '../core/amend.js';
import { describeError } from '../core/errors.js';
import { howToRaise } from '../core/limits.js';
import { refuse, type Refused } from '../core/refusal.js';
import { settleReply } from '../engine/calls/replies.js';
import { keepAlive, settleWithRetry } from '../engine/calls/running.js';
import { type CallEnd, type Charge, chargeFor } from '../engine/calls/settle.js';
import type { AdmittedCall } from '../engine/calls/ticket.js';
import { STORE_IS_AWAY, StoreUnavailableError } from '../engine/store.js';
import type { Exchange } from './exchange.js';
import type { ProviderReply, ReplyFacts } from './wire.js';

export interface WholeReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

const percentEncoded = (text: string): string =>
  text.replace(/[^ -~]+/g, (run) => encodeURIComponent(run.toWellFormed()));

/** One admitted call to one provider. However it ends, and from whichever side, it is settled once. */
export class Attempt {
  readonly exchange: Exchange;
  readonly admitted: AdmittedCall;
  readonly #stopRenewing: () => void;
  readonly #finished: () => void;
  #onHangUp: (() => void) | undefined;
  #ended = false;

  constructor(exchange: Exchange, admitted: AdmittedCall) {
    this.exchange = exchange;
    this.admitted = admitted;
    this.#stopRenewing = keepAlive(exchange.context, admitted.hold);
    this.#finished = exchange.gateway.inFlight.begin();
  }

  /** The provider's headers, and ours. */
  headersFor(reply: ProviderReply): Record<string, string> {
    const { ticket, hold } = this.admitted;
    const headers = amend<Record<string, string>>(reply.headers, {
      'x-holdpoint-model': percentEncoded(ticket.model),
      'x-holdpoint-source': ticket.source,
      'x-holdpoint-plan': percentEncoded(hold.plans[0] ?? ''),
    });
    if (ticket.max_output_tokens !== this.exchange.call.bounds.max_output_tokens)
      headers['x-holdpoint-max-output-tokens'] = String(ticket.max_output_tokens);
    return headers;
  }

  /** Calls `act` if the client has left, or leaves before the attempt ends. */
  onHangUp(act: () => void): void {
    const { signal } = this.exchange.request;
    if (signal.aborted) return act();
    signal.addEventListener('abort', (this.#onHangUp = act));
  }

  async #endOnce<T extends { charge: Charge }>(settle: () => Promise<T>): Promise<T | undefined> {
    if (this.#ended) return undefined;
    this.#ended = true;
    try {
      const result = await settle();
      this.exchange.request.observer?.charged(this.admitted.ticket.model, result.charge);
      return result;
    } finally {
      if (this.#onHangUp) this.exchange.request.signal.removeEventListener('abort', this.#onHangUp);
      this.#stopRenewing();
      this.#finished();
    }
  }

  /** Settles a call that gave no whole reply. */
  async fail(end: CallEnd = {}): Promise<void> {
    await this.#endOnce(async () => ({
      charge: await settleWithRetry(this.exchange.context, this.admitted.hold, { failed: true, ...end }),
    }));
  }

  /** Settles a whole reply and decides its tool calls in one transaction. One that must wait is kept. */
  async finish(
    { usage, tools, failed }: ReplyFacts,
    reply: () => WholeReply,
  ): Promise<{ charge: Charge; refused?: Refused }> {
    const { context, replyId } = this.exchange;
    const { hold } = this.admitted;
    const settled = await this.#endOnce(async () => {
      if (tools.length === 0) return { charge: await settleWithRetry(context, hold, { usage, failed }) };
      try {
        return await settleReply(context, hold, { id: replyId, usage, tools }, reply);
      } catch (error) {
        if (!(error instanceof StoreUnavailableError)) throw error;
        // Tool calls that could not be checked do not go through.
        return {
          charge: await settleWithRetry(context, hold, { usage, failed: true }),
          refused: refuse('store_unavailable', STORE_IS_AWAY),
        };
      }
    });
    return (
      settled ?? { charge: chargeFor(hold, { usage }), refused: this.unavailable('the call was cancelled') }
    );
  }

  unavailable(cause: unknown, answered = false): Refused {
    const { provider, model } = this.admitted.ticket;
    return refuse(
      'provider_unavailable',
      `The provider "${provider}" gave no usable answer for "${model}": ${describeError(cause).replace(/\.$/, '')}. Try again, or check providers.${provider} in the policy.`,
      { rule: `providers.${provider}`, details: { provider, model, answered } },
    );
  }

  /** Throws once more of a reply would have to be kept in memory than the limit allows. */
  checkSize(bytes: number): void {
    const most = this.exchange.context.limits.reply_bytes;
    if (bytes > most) throw new RangeError(`its reply exceeds ${most} bytes. ${howToRaise('reply_bytes')}`);
  }
}
