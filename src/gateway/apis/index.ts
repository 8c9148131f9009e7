import { anthropicMessages } from './anthropic/messages.js';
import type { WireFormat } from './api.js';
import { openaiChat } from './openai/chat.js';
import { openaiEmbeddings } from './openai/embeddings.js';
import { openaiImages } from './openai/images.js';
import { openaiCompaction, openaiResponses } from './openai/responses.js';
import { openaiTranscriptions } from './openai/transcriptions.js';

export const WIRE_FORMATS: readonly WireFormat[] = [
  openaiChat,
  openaiResponses,
  anthropicMessages,
  openaiEmbeddings,
  openaiImages,
  openaiTranscriptions,
  openaiCompaction,
];
