import type { Wires } from '../wire.js';
import { anthropicMessages } from './anthropic-messages.js';
import { compose } from './compose.js';
import { errorBody } from './errors.js';
import { openaiChat } from './openai-chat.js';
import { openaiEmbeddings } from './openai-embeddings.js';
import { openaiImages } from './openai-images.js';
import { openaiResponses } from './openai-responses.js';
import { openaiTranscriptions } from './openai-transcriptions.js';

export const WIRES: Wires = {
  formats: [
    openaiChat,
    openaiResponses,
    anthropicMessages,
    openaiEmbeddings,
    openaiImages,
    openaiTranscriptions,
  ],
  compose,
  errorBody,
};
