import { eventText } from '../common/reply.js';
import type { JsonFields } from '../common/fields.js';
import { errorType, type WireError } from '../errors.js';

export const errorBody = (error: WireError): object => ({
  type: 'error',
  error: { type: errorType(error), ...error },
});

/** The events that end a stream with `text` as the block after those already sent, and so end the agent's turn. */
export function closingWords(text: string, hasStarted: boolean, index: number, reported: JsonFields): string {
  const usage = { input_tokens: 0, output_tokens: 0, ...reported };
  const message = { id: 'msg_holdpoint', type: 'message', role: 'assistant', model: 'holdpoint' };
  const delta = { type: 'text_delta', text: index > 0 ? `\n\n${text}` : text };
  const events = [
    ...(hasStarted ? [] : [{ type: 'message_start', message: { ...message, content: [], usage } }]),
    { type: 'content_block_start', index, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
    { type: 'message_delta', delta: { stop_reason: 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => eventText(event, event.type)).join('');
}
