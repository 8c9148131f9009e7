import { describeError } from '../../core/errors.js';
import { asJson, isMapping, type Json } from '../../core/json.js';
import type { Refusal } from '../../core/refusal.js';
import type { Claim, RunEnd } from '../../core/tasks/run.js';
import { planOf } from '../../core/tasks/task.js';
import type { Context } from '../context.js';

export interface RunSetting {
  readonly context: Context;
  /** Aborts at the time limit, and when the task is cancelled or lost. */
  readonly signal: AbortSignal;
  readonly max_output_bytes: number;
}

export type Runner = (claim: Claim, setting: RunSetting) => Promise<RunEnd>;

/** What a function or a program is given. */
export interface RunnableTask {
  readonly id: string;
  readonly prompt: string;
  /** The model that routing chose, and its name at the provider. */
  readonly model: string;
  readonly model_id: string;
  readonly tier: string | null;
  readonly plan_id: string;
  /** From 1. */
  readonly attempt: number;
  readonly priority: number;
  readonly depends_on: readonly string[];
}

export function runnable({ task, admitted: { ticket } }: Claim): RunnableTask {
  const { id, prompt, tier = null, attempts, priority, depends_on } = task;
  return {
    id,
    prompt,
    model: ticket.model,
    model_id: ticket.model_id,
    tier,
    plan_id: planOf(task),
    attempt: attempts,
    priority,
    depends_on,
  };
}

export function outputTooLarge(limit: number): RunEnd {
  return {
    kind: 'final',
    error: {
      code: 'output_too_large',
      message: `Its output exceeds ${limit} bytes. Make it smaller, or raise the worker's --max-output.`,
    },
  };
}

export function withinCap(end: Extract<RunEnd, { kind: 'completed' }>, limit: number): RunEnd {
  const text = typeof end.result === 'string' ? end.result : JSON.stringify(end.result);
  return Buffer.byteLength(text) > limit ? outputTooLarge(limit) : end;
}

export type TaskFunction = (task: RunnableTask, options: { readonly signal: AbortSignal }) => unknown;

function refusalIn(value: unknown): Refusal | undefined {
  const error = isMapping(value) && value.ok === false && isMapping(value.error) ? value.error : {};
  if (typeof error.code !== 'string' || typeof error.message !== 'string') return undefined;
  const approval_id = typeof error.approval_id === 'string' ? error.approval_id : undefined;
  return { code: error.code as Refusal['code'], message: error.message, approval_id };
}

export function functionRunner(run: TaskFunction): Runner {
  return async (claim, { context, signal, max_output_bytes }) => {
    let value: unknown;
    try {
      value = await run(runnable(claim), { signal });
    } catch (error) {
      return {
        kind: 'transient',
        error: { code: 'runner_failed', message: describeError(error).slice(0, 2000) },
      };
    }
    const refusal = refusalIn(value);
    if (refusal?.code === 'provider_unavailable' || refusal?.code === 'store_unavailable')
      return { kind: 'transient', error: { code: refusal.code, message: refusal.message } };
    if (refusal) return { kind: 'refused', refusal };
    const result: Json | undefined =
      value === undefined || value === null ? null : asJson(value, context.limits.nesting_depth);
    if (result !== undefined) return withinCap({ kind: 'completed', result }, max_output_bytes);
    return {
      kind: 'final',
      error: { code: 'runner_failed', message: 'The function must return plain JSON data.' },
    };
  };
}
