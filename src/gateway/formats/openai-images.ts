import { accept } from '../../core/refusal.js';
import { plainEvents, readEvents } from './event-stream.js';
import { jsonFormat } from './json-body.js';
import { parseReply } from './reply.js';

export const openaiImages = jsonFormat('openai', '/images/generations', (body, limits) => {
  const images = Number(body.fields.n) || 1;
  return accept({
    model: body.fields.model,
    bounds: { kind: 'image', images },
    outgoing: (ticket) => body.outgoing(ticket),
    readReply(text) {
      const { data } = parseReply(text, JSON.parse);
      return { usage: Array.isArray(data) ? { images: data.length } : undefined, tools: [] };
    },
    readStream: () =>
      readEvents(
        plainEvents(/\.completed$/, images, ({ length }) => ({ images: length })),
        limits.reply_bytes,
      ),
  });
});
