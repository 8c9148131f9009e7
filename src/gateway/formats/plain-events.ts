import type { Usage } from '../../core/costs/usage.js';
import { errorBody } from './errors.js';
import { type EventFormat, eventText } from './event-stream.js';
import type { Fields } from './json-body.js';
import { parseReply, textIn } from './reply.js';

/** The events of a reply with no tool calls, which is whole after `expected` events of a closing type. */
export function plainEvents(
  closing: RegExp,
  expected: number,
  usageOf: (closed: readonly Fields[]) => Usage | undefined,
): EventFormat {
  const closed: Fields[] = [];
  return {
    judge(data) {
      if (data.trim() === '[DONE]') return { kind: 'last' };
      const { type, error, usage } = parseReply(data, JSON.parse);
      if (error || type === 'error') return { kind: 'failure' };
      if (closing.test(textIn(type))) closed.push({ usage });
      return { kind: closed.length >= expected ? 'last' : 'content' };
    },
    isWhole: () => closed.length > 0,
    facts: () => ({ usage: closed.length >= expected ? usageOf(closed) : undefined, tools: [] }),
    errorEvent: (refusal) =>
      eventText(JSON.stringify({ type: 'error', ...errorBody('openai', refusal) }), 'error'),
  };
}
