import type { Usage } from '../../../core/calls/usage.js';
import { accept } from '../../../core/refusal.js';
import type { Endpoint, ReplyFacts } from '../api.js';
import { countIn, fieldsOf } from '../common/fields.js';
import { readJson } from '../common/json-body.js';
import { errorIn, parseReply } from '../common/reply.js';
import { asked } from '../common/request-options.js';
import { optionName, usageIn } from '../common/usage.js';
import { endUser, plainEvents } from './shared.js';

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

function usageOf(images: number, reported: unknown): Usage {
  const usage = usageIn({ ...fieldsOf(reported), images });
  return usage?.output_tokens === undefined && usage?.provider_cost === undefined ? { images } : usage;
}

/** Each image of a stream reports its own tokens. */
function streamedUsage(reported: readonly unknown[]): Usage {
  const [first, ...passes] = reported.map((usage) => usageOf(1, usage));
  return first?.output_tokens === undefined ? { images: reported.length } : { ...first, passes };
}

function readReply(text: string): ReplyFacts {
  const reply = parseReply(text, JSON.parse);
  return (
    errorIn(reply) ?? (Array.isArray(reply.data) ? { usage: usageOf(reply.data.length, reply.usage) } : {})
  );
}

export const images: Endpoint = {
  path: '/images/generations',
  read: readJson(({ fields, textOf, outgoing }) => {
    const count = Number(fields.n) || 1;
    const [image_quality, image_size] = [optionName(fields.quality), optionName(fields.size)];
    const image_tokens = mostTokens(image_quality, image_size, countIn(fields.partial_images));
    const prompt_tokens =
      (Buffer.byteLength(textOf('prompt') ?? '') + PROMPT_FRAMING_TOKENS) * Math.min(count, 10_000);
    return accept({
      bounds: {
        kind: 'image',
        images: count,
        ...asked({ image_quality, image_size, image_tokens, prompt_tokens }),
      },
      endUser: endUser(fields),
      outgoing: (ticket) => outgoing(ticket),
      readReply,
      events: () => plainEvents(/\.completed$/, count, streamedUsage),
    });
  }),
};
