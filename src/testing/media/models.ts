import { Readable } from 'node:stream';
import type { Policy } from '../../core/policy.js';
import type { Provider, ProviderReply, ProviderRequest } from '../../engine/gateway/wire.js';
import { chat } from '../scripted/chat.js';
import { fieldsOf } from '../scripted/format.js';
import { FORMATS, render } from '../scripted/render.js';
import type { ScriptedReply } from '../scripted/reply.js';
import { parseBody } from '../scripted/request.js';
import { transcriptions } from '../scripted/transcriptions.js';

/** A model's reply to a piece of sound, and to a frame. What it leaves out is as in a good one. */
export interface Reply {
  readonly sound?: ScriptedReply;
  readonly frame?: ScriptedReply;
}

const GOOD = {
  // With no usage, the engine charges what it held, which is the price of the piece's length.
  sound: { text: 'The meeting has moved to Friday.', usage: null },
  frame: { text: '{"description": "An editor is open."}', usage: { input: 1000, output: 1000 } },
};

/** Stands in for every provider of a policy, in this process and with no key. */
export class ScriptedModels implements Provider {
  asked = 0;
  readonly #script: { model: string; reply: Reply; times: number }[] = [];
  readonly #policy: () => Policy;

  constructor(policy: () => Policy) {
    this.#policy = policy;
  }

  /** Queues replies for the model of this name. Once they are used up, its answers are good. */
  script(model: string, reply: Reply, times = 1): void {
    this.#script.push({ model, reply, times });
  }

  #take(id: unknown, { settings }: ProviderRequest): Reply {
    const { models, providers } = this.#policy();
    const next = this.#script.find(({ model: name, times }) => {
      const model = models.find(name);
      return times > 0 && model?.id === id && providers.get(model?.provider ?? '') === settings;
    });
    if (next) next.times--;
    return next?.reply ?? {};
  }

  async send(request: ProviderRequest): Promise<ProviderReply> {
    const fields = fieldsOf(await parseBody(Buffer.from(request.body), request.contentType));
    const format = FORMATS.get(`/v1${request.path}`) ?? chat;
    const part = format === transcriptions ? 'sound' : 'frame';
    const reply = { ...GOOD[part], ...this.#take(fields.model, request)[part] };
    const { status, contentType, halves } = render(format, fields, reply, ++this.asked);
    const headers = { 'content-type': contentType };
    return { status, headers, body: Readable.from(halves), scrub: (text) => text };
  }
}
