import { accept } from '../../../core/refusal.js';
import { plainEvents, readEvents } from '../../stream-reader.js';
import { jsonFormat } from '../common/json-body.js';
import { fieldsOf } from '../common/fields.js';
import { errorIn, parseReply, usageIn } from '../common/reply.js';

export const openaiEmbeddings = jsonFormat('openai', '/embeddings', (body, limits) => {
  return accept({
    model: body.fields.model,
    // As JSON, neither text nor a token's number is shorter than a byte for each token.
    bounds: { kind: 'embedding', input_tokens: Buffer.byteLength(body.textOf('input') ?? '') },
    outgoing: (ticket) => body.outgoing(ticket),
    readReply(text) {
      const reply = parseReply(text, JSON.parse);
      const { prompt_tokens, total_tokens, cost } = fieldsOf(reply.usage);
      return (
        errorIn(reply) ?? {
          usage: usageIn({ prompt_tokens: prompt_tokens ?? total_tokens, cost }),
          tools: [],
        }
      );
    },
    readStream: () =>
      readEvents(
        plainEvents(/\.done$/, 1, () => undefined),
        limits.reply_bytes,
      ),
  });
});
