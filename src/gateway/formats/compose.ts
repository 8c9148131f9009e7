import type { Limits } from '../../core/limits.js';
import type { Model } from '../../core/models/model.js';
import type { Answer, Composed, Question, WireCall } from '../wire.js';
import { anthropicMessages, readMessage } from './anthropic-messages.js';
import { readEvents } from './event-stream.js';
import type { Fields } from './json-body.js';
import { openaiChat, readChatReply } from './openai-chat.js';
import { encodeForm, openaiTranscriptions, readTranscript } from './openai-transcriptions.js';
import { plainEvents } from './plain-events.js';
import { fieldsOf, itemsOf, parseReply, textIn } from './reply.js';

// Anthropic needs a limit, and every one of its models takes this one.
const SAFE_OUTPUT_LIMIT = 4096;

const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');

function callOf(limits: Limits, outgoing: WireCall['outgoing'], readReply: WireCall['readReply']): WireCall {
  // No stream was asked for, so one that comes is a fault.
  const readStream: WireCall['readStream'] = () =>
    readEvents(
      plainEvents(/^$/, Infinity, () => undefined),
      limits.reply_bytes,
    );
  return { model: undefined, bounds: { kind: 'chat' }, outgoing, readReply, readStream };
}

const asJsonBody = (fields: Fields): { body: string; contentType: string } => ({
  body: JSON.stringify(fields),
  contentType: 'application/json',
});

function chatQuestion({ text = '', png }: Question, limits: Limits): Composed {
  const content = png
    ? [
        { type: 'text', text },
        { type: 'image_url', image_url: { url: `data:image/png;base64,${base64(png)}` } },
      ]
    : text;
  const messages = [{ role: 'user', content }];
  return {
    format: openaiChat,
    call: callOf(
      limits,
      ({ model_id, max_output_tokens }) =>
        asJsonBody({ model: model_id, messages, max_completion_tokens: max_output_tokens }),
      readChatReply,
    ),
    readAnswer(reply): Answer {
      const [{ message, finish_reason } = {}] = itemsOf(fieldsOf(parseLoosely(reply)).choices);
      const { content: answer, refusal } = fieldsOf(message);
      return {
        text: typeof answer === 'string' ? answer : textIn(refusal) || undefined,
        truncated: finish_reason === 'length',
      };
    },
  };
}

function messageQuestion({ text = '', png }: Question, model: Model, limits: Limits): Composed {
  const content = png
    ? [
        { type: 'image', source: { type: 'base64', media_type: 'image/png', data: base64(png) } },
        { type: 'text', text },
      ]
    : text;
  const messages = [{ role: 'user', content }];
  const most = model.max_output_tokens ?? Math.min(SAFE_OUTPUT_LIMIT, model.context_tokens ?? Infinity);
  return {
    format: anthropicMessages,
    call: callOf(
      limits,
      ({ model_id, max_output_tokens = most }) =>
        asJsonBody({ model: model_id, messages, max_tokens: Math.min(max_output_tokens, most) }),
      readMessage,
    ),
    readAnswer(reply): Answer {
      const { content: blocks, stop_reason } = fieldsOf(parseLoosely(reply));
      const answer = Array.isArray(blocks)
        ? itemsOf(blocks)
            .map((block) => textIn(block.text))
            .join('')
        : undefined;
      return {
        text: answer,
        truncated: stop_reason === 'max_tokens' || stop_reason === 'model_context_window_exceeded',
      };
    },
  };
}

function transcription(flac: Uint8Array, limits: Limits): Composed {
  const form = new FormData();
  form.set('file', new Blob([flac], { type: 'audio/flac' }), 'audio.flac');
  form.set('response_format', 'json');
  return {
    format: openaiTranscriptions,
    call: callOf(limits, (ticket) => encodeForm(form, ticket), readTranscript),
    readAnswer(reply): Answer {
      const { text } = fieldsOf(parseLoosely(reply));
      return { text: typeof text === 'string' ? text : undefined, truncated: false };
    },
  };
}

function parseLoosely(reply: string): Fields | undefined {
  try {
    return parseReply(reply, JSON.parse);
  } catch {
    return undefined;
  }
}

/** Writes a question in the API that the model's provider speaks. */
export function compose(question: Question, model: Model | undefined, limits: Limits): Composed {
  if (question.flac) return transcription(question.flac, limits);
  return model?.api === 'anthropic'
    ? messageQuestion(question, model, limits)
    : chatQuestion(question, limits);
}
