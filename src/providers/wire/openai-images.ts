import { accept } from '../../core/refusal.js';
import type { WireFormat } from '../../engine/gateway/wire.js';
import { readEvents } from './event-stream.js';
import { readJsonBody } from './json-body.js';
import { plainEvents } from './plain-events.js';
import { parseReply } from './reply.js';

export const openaiImages: WireFormat = {
  api: 'openai',
  path: '/images/generations',
  read(bytes, _contentType, limits) {
    const read = readJsonBody(bytes, limits);
    if (!read.ok) return read;
    const body = read.value;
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
  },
};
