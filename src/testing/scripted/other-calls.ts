import { copies, CREATED, type Format } from './format.js';

/** A list of numbers is one input, already in tokens. */
function inputs(input: unknown): unknown[] {
  return Array.isArray(input) && typeof input[0] !== 'number' ? input : [input];
}

function encoded(vector: number[], format: unknown): number[] | string {
  return format === 'base64' ? Buffer.from(new Float32Array(vector).buffer).toString('base64') : vector;
}

/** Input number `index` gets the vector `[index, 0.5, -0.25]`, which 32-bit floats hold exactly. */
export const embeddings: Format = {
  whole: ({ request, model, usage }) => ({
    object: 'list',
    model,
    data: inputs(request.input).map((_, index) => ({
      object: 'embedding',
      index,
      embedding: encoded([index, 0.5, -0.25], request.encoding_format),
    })),
    usage: usage && { prompt_tokens: usage.input, total_tokens: usage.input },
  }),
};

/** Clients tell an image's type by its first bytes, and look no further. */
const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1').toString('base64');

/** Answers as a model that is priced by the image does: with no usage. */
export const images: Format = {
  whole: ({ request }) => ({
    created: CREATED,
    data: copies(request).map(() => ({ b64_json: PNG_SIGNATURE })),
  }),
};

export const transcriptions: Format = {
  whole: ({ text, usage }) => ({ text, usage: usage && { type: 'duration', seconds: usage.input } }),
};

export const tokenCount: Format = { whole: ({ usage }) => ({ input_tokens: usage?.input }) };
