import { eventText } from '../../stream-reader.js';
import type { JsonFields } from '../common/fields.js';

/** How much of a Messages stream its client has. */
interface SentSoFar {
  readonly hasStarted: boolean;
  readonly blocks: number;
  readonly usage: JsonFields;
}

/** The events that end a Messages stream with `text` as its last block, and so end the agent's turn. */
export function closingWords(
  text: string,
  { hasStarted, blocks: index, usage: reported }: SentSoFar,
): string {
  const usage = { input_tokens: 0, output_tokens: 0, ...reported };
  const message = {
    id: 'msg_holdpoint',
    type: 'message',
    role: 'assistant',
    model: 'holdpoint',
    content: [],
    usage,
  };
  const events = [
    ...(hasStarted ? [] : [{ type: 'message_start', message }]),
    { type: 'content_block_start', index, content_block: { type: 'text', text: '' } },
    {
      type: 'content_block_delta',
      index,
      delta: { type: 'text_delta', text: index > 0 ? `\n\n${text}` : text },
    },
    { type: 'content_block_stop', index },
    { type: 'message_delta', delta: { stop_reason: 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => eventText(JSON.stringify(event), event.type)).join('');
}
