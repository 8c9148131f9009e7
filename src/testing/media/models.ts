import { Readable } from 'node:stream';
import type { Policy } from '../../core/policy.js';
import type { Provider, ProviderReply, ProviderRequest } from '../../gateway/provider.js';
import type { MediaReply, Replies } from '../replies.js';
import { chat } from '../scripted/chat.js';
import { fieldsOf } from '../scripted/format.js';
import { FORMATS, render } from '../scripted/render.js';
import { parseBody } from '../scripted/request.js';
import { transcriptions } from '../scripted/other-calls.js';

const GOOD = {
  // With no usage, the engine charges what it held, which is the price of the piece's length.
  sound: { text: 'The meeting has moved to Friday.', usage: null },
  frame: { text: '{"description": "An editor is open."}', usage: { input: 1000, output: 1000 } },
};

/** Stands in for every provider of a policy, in this process and with no key. */
export class ScriptedModels implements Provider {
  asked = 0;
  readonly #policy: () => Policy;
  readonly #replies: Replies;

  constructor(policy: () => Policy, replies: Replies) {
    this.#policy = policy;
    this.#replies = replies;
  }

  #take(id: unknown, { settings }: ProviderRequest): MediaReply {
    const { models, providers } = this.#policy();
    return this.#replies.take((name) => {
      const model = models.find(name);
      return model?.id === id && providers.get(model?.provider ?? '') === settings;
    });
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
