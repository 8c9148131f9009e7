import { copies, CREATED, type Format } from './format.js';
import { openaiError } from './openai-error.js';

/** Clients tell an image's type by its first bytes, and look no further. */
const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1').toString('base64');

/** Answers as a model that is priced by the image does: with no usage. */
export const images: Format = {
  error: openaiError,
  whole: ({ request }) => ({
    created: CREATED,
    data: copies(request).map(() => ({ b64_json: PNG_SIGNATURE })),
  }),
};
