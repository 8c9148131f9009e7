import { describeError } from '../../../core/errors.js';
import { asJson, isMapping } from '../../../core/json.js';
import type { Refusal } from '../../../core/refusal.js';
import { runnable, type RunnableTask, type Runner, runnerFailed, withinCap } from './runner.js';

export type TaskFunction = (task: RunnableTask, options: { readonly signal: AbortSignal }) => unknown;

function refusalIn(value: unknown): Refusal | undefined {
  const error = isMapping(value) && value.ok === false && isMapping(value.error) ? value.error : {};
  if (typeof error.code !== 'string' || typeof error.message !== 'string') return undefined;
  const approval_id = typeof error.approval_id === 'string' ? error.approval_id : undefined;
  const renews_at = isMapping(error.details) ? error.details.renews_at : undefined;
  const details = typeof renews_at === 'string' ? { renews_at } : undefined;
  return { code: error.code as Refusal['code'], message: error.message, approval_id, details };
}

/** `redacted` sees an error before it is cut to length, since half of a key would not be recognised. */
export function functionRunner(run: TaskFunction, redacted: (text: string) => string): Runner {
  return async (claim, { context, signal, max_output_bytes }) => {
    let value: unknown;
    try {
      value = await run(runnable(claim), { signal });
    } catch (error) {
      return runnerFailed(redacted(describeError(error)).slice(0, 2000));
    }
    const refusal = refusalIn(value);
    if (refusal?.code === 'provider_unavailable' || refusal?.code === 'store_unavailable')
      return { kind: 'transient', error: { code: refusal.code, message: refusal.message } };
    if (refusal) return { kind: 'refused', refusal };
    const result = value === undefined || value === null ? null : asJson(value, context.limits.nesting_depth);
    if (result !== undefined) return withinCap({ kind: 'completed', result }, max_output_bytes);
    return runnerFailed('The function must return plain JSON data.', 'final');
  };
}
