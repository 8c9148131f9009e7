import { askModel, type Answered } from './ask.js';
import type { Gatehouse } from './exchange.js';
import type { RunEnd } from '../engine/tasks/owner.js';
import { type Runner, withinCap } from '../engine/tasks/runner.js';

function endOf(answered: Exclude<Answered, { kind: 'answer' }>): RunEnd {
  if (answered.kind === 'refused') return { kind: 'refused', refusal: answered.refusal };
  const { code, message, after_milliseconds } = answered;
  return answered.kind === 'outage'
    ? { kind: 'transient', error: { code, message }, after_milliseconds }
    : { kind: 'final', error: { code, message } };
}

/** Sends a task's prompt to its model's provider, under the hold that was made with its claim. */
export function providerRunner(house: Gatehouse): Runner {
  return async ({ task, request, admitted }, { context, signal, max_output_bytes }) => {
    const answered = await askModel(context, house, {
      request,
      admitted,
      signal,
      question: { text: task.prompt },
    });
    if (answered.kind !== 'answer') return endOf(answered);
    if (answered.text === undefined)
      return {
        kind: 'transient',
        error: { code: 'provider_unavailable', message: "The provider's reply holds no answer." },
      };
    return withinCap(
      { kind: 'completed', result: answered.text, truncated: answered.truncated, model: answered.model },
      max_output_bytes,
    );
  };
}
