import type { UsageReport } from '../../../modules/pricing/cost.js';
import { accept } from '../../../core/refusal.js';
import { plainEvents, readEvents } from '../../stream-reader.js';
import { countIn, fieldsOf, type JsonFields } from '../common/fields.js';
import { jsonFormat } from '../common/json-body.js';
import { errorIn, parseReply, usageIn } from '../common/reply.js';
import { asked, optionName } from '../common/request-options.js';

// Above what any of OpenAI's models counts for 1024 by 1024 pixels. With no quality named, it may choose the highest.
const TOKENS_BY_QUALITY = new Map([
  ['low', 600],
  ['medium', 2000],
]);
const TOKENS_AT_BEST = 7200;
const TOKENS_PER_PARTIAL_IMAGE = 100;
const PLAIN_PIXELS = 1024 * 1024;
const AUTO_PIXELS = 1024 * 1536;
const PROMPT_FRAMING_TOKENS = 64;

function mostTokens(quality = '', size = '', partials = 0): number {
  const [, width, height] = /^(\d{1,5})x(\d{1,5})$/.exec(size) ?? [];
  const pixels = Math.max(PLAIN_PIXELS, Number(width) * Number(height) || AUTO_PIXELS);
  const tokens = ((TOKENS_BY_QUALITY.get(quality) ?? TOKENS_AT_BEST) * pixels) / PLAIN_PIXELS;
  return Math.ceil(tokens) + Math.min(partials, 100) * TOKENS_PER_PARTIAL_IMAGE;
}

const chosen = (value: unknown): string | undefined => (value === 'auto' ? undefined : optionName(value));

function usageOf(images: number, reported: unknown): UsageReport {
  const usage = usageIn({ ...fieldsOf(reported), images });
  return usage?.output_tokens === undefined && usage?.provider_cost === undefined ? { images } : usage;
}

/** Each image of a stream reports its own tokens. */
function streamedUsage(closed: readonly JsonFields[]): UsageReport {
  const [first, ...passes] = closed.map(({ usage }) => usageOf(1, usage));
  return first?.output_tokens === undefined ? { images: closed.length } : { ...first, passes };
}

export const openaiImages = jsonFormat('openai', '/images/generations', (body, limits) => {
  const { n, quality, size, partial_images } = body.fields;
  const images = Number(n) || 1;
  const [image_quality, image_size] = [chosen(quality), chosen(size)];
  const options = asked({
    image_quality,
    image_size,
    image_tokens: mostTokens(image_quality, image_size, countIn(partial_images)),
    prompt_tokens:
      (Buffer.byteLength(body.textOf('prompt') ?? '') + PROMPT_FRAMING_TOKENS) * Math.min(images, 10_000),
  });
  return accept({
    model: body.fields.model,
    bounds: { kind: 'image', images, ...options },
    outgoing: (ticket) => body.outgoing(ticket),
    readReply(text) {
      const reply = parseReply(text, JSON.parse);
      const { data, usage } = reply;
      return (
        errorIn(reply) ?? { usage: Array.isArray(data) ? usageOf(data.length, usage) : undefined, tools: [] }
      );
    },
    readStream: () => readEvents(plainEvents(/\.completed$/, images, streamedUsage), limits.reply_bytes),
  });
});
