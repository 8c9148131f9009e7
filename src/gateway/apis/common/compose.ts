import { SAFE_OUTPUT_LIMIT } from '../../../core/calls/further-models.js';
import type { Limits } from '../../../core/limits.js';
import type { Model } from '../../../core/models/model.js';
import { anthropicMessages, readMessage } from '../anthropic/messages.js';
import { plainEvents, readEvents } from '../../stream-reader.js';
import type { ModelInput, ModelOutput, OutgoingBody, WireCall, WireFormat } from '../api.js';
import { openaiChat, readChatReply } from '../openai/chat.js';
import { encodeForm, openaiTranscriptions, readTranscript } from '../openai/transcriptions.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';
import { parseReply } from './reply.js';

interface Composed {
  readonly format: WireFormat;
  readonly wire: WireCall;
  readonly readOutput: (reply: string) => ModelOutput;
}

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

const asJsonBody = (fields: JsonFields): OutgoingBody => ({
  body: Buffer.from(JSON.stringify(fields)),
  contentType: 'application/json',
});

function chatRequest({ text = '', png }: ModelInput, limits: Limits): Composed {
  const content = png
    ? [
        { type: 'text', text },
        { type: 'image_url', image_url: { url: `data:image/png;base64,${base64(png)}` } },
      ]
    : text;
  const messages = [{ role: 'user', content }];
  return {
    format: openaiChat,
    wire: callOf(
      limits,
      ({ model_id, max_output_tokens }, { output_limit_key }) =>
        asJsonBody({ model: model_id, messages, [output_limit_key]: max_output_tokens }),
      readChatReply,
    ),
    readOutput(reply): ModelOutput {
      const [{ message, finish_reason } = {}] = itemsOf(fieldsOf(parseLoosely(reply)).choices);
      const { content: answer, refusal } = fieldsOf(message);
      return {
        text: typeof answer === 'string' ? answer : textIn(refusal) || undefined,
        truncated: finish_reason === 'length',
      };
    },
  };
}

function messagesRequest({ text = '', png }: ModelInput, model: Model, limits: Limits): Composed {
  const content = png
    ? [
        { type: 'image', source: { type: 'base64', media_type: 'image/png', data: base64(png) } },
        { type: 'text', text },
      ]
    : text;
  const messages = [{ role: 'user', content }];
  // Anthropic needs a limit.
  const most = model.max_output_tokens ?? Math.min(SAFE_OUTPUT_LIMIT, model.context_tokens ?? Infinity);
  return {
    format: anthropicMessages,
    wire: callOf(
      limits,
      ({ model_id, max_output_tokens = most }) =>
        asJsonBody({ model: model_id, messages, max_tokens: Math.min(max_output_tokens, most) }),
      readMessage,
    ),
    readOutput(reply): ModelOutput {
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
    wire: callOf(limits, (ticket) => encodeForm(form, ticket), readTranscript),
    readOutput(reply): ModelOutput {
      const { text } = fieldsOf(parseLoosely(reply));
      return { text: typeof text === 'string' ? text : undefined, truncated: false };
    },
  };
}

function parseLoosely(reply: string): JsonFields | undefined {
  try {
    return parseReply(reply, JSON.parse);
  } catch {
    return undefined;
  }
}

/** Writes a request in the API that the model's provider speaks. */
export function compose(input: ModelInput, model: Model | undefined, limits: Limits): Composed {
  if (input.flac) return transcription(input.flac, limits);
  return model?.api === 'anthropic' ? messagesRequest(input, model, limits) : chatRequest(input, limits);
}
