import { accept } from '../../../core/refusal.js';
import type { Endpoint, ReplyFacts } from '../api.js';
import { fieldsOf } from '../common/fields.js';
import { readJson } from '../common/json-body.js';
import { errorIn, parseReply } from '../common/reply.js';
import { usageIn } from '../common/usage.js';
import { endUser, plainEvents } from './shared.js';

function readReply(text: string): ReplyFacts {
  const reply = parseReply(text, JSON.parse);
  const { prompt_tokens, total_tokens, cost } = fieldsOf(reply.usage);
  return errorIn(reply) ?? { usage: usageIn({ prompt_tokens: prompt_tokens ?? total_tokens, cost }) };
}

export const embeddings: Endpoint = {
  path: '/embeddings',
  read: readJson(({ fields, textOf, outgoing }) =>
    accept({
      // As JSON, neither text nor a token's number is shorter than a byte for each token.
      bounds: { kind: 'embedding', input_tokens: Buffer.byteLength(textOf('input') ?? '') },
      endUser: endUser(fields),
      outgoing: (ticket) => outgoing(ticket),
      readReply,
      events: () => plainEvents(/\.done$/),
    }),
  ),
};
