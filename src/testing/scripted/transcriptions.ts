import type { Format } from './format.js';
import { openaiError } from './openai-error.js';

export const transcriptions: Format = {
  error: openaiError,
  whole: ({ text, usage }) => ({
    text,
    usage: usage ? { type: 'duration', seconds: usage.input } : undefined,
  }),
};
