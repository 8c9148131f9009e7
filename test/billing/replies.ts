import { stream, whole } from './exchange.js';

// The smallest replies of each API.

export const chat = (usage, more = {}, message = {}) =>
  whole({ choices: [{ message: { content: 'Hi', ...message }, finish_reason: 'stop' }], usage, ...more });

export const message = (usage, more = {}) =>
  whole({
    type: 'message',
    content: [{ type: 'text', text: 'Hi' }],
    stop_reason: 'end_turn',
    usage,
    ...more,
  });

export const response = (usage, output = [], more = {}) =>
  whole({ status: 'completed', output, usage, ...more });

export const responseStream = (usage, output) =>
  stream(
    { type: 'response.created', response: {} },
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
    { type: 'response.completed', response: { output, usage } },
  );

export const tokens = (prompt_tokens, completion_tokens, more = {}) => ({
  prompt_tokens,
  completion_tokens,
  ...more,
});
export const counts = (input_tokens, output_tokens, more = {}) => ({ input_tokens, output_tokens, ...more });

/** At $2 and $10 a million, unless `price` says otherwise. */
export const model = (provider, price = {}, more = {}) => ({
  provider,
  context_tokens: 200_000,
  max_output_tokens: 50_000,
  price: { input: 2, output: 10, cache_read: 0.5, ...price },
  ...more,
});

export const HELLO = { max_tokens: 1000, messages: [{ role: 'user', content: 'Hello' }] };
