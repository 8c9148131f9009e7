import type { Context } from '../../../engine/context.js';
import type { Claim } from '../domain/claim.js';
import type { RunEnd } from '../domain/run.js';
import { planOf } from '../domain/task.js';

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
  const message = `Its output exceeds ${limit} bytes. Make it smaller, or raise the worker's --max-output.`;
  return { kind: 'final', error: { code: 'output_too_large', message } };
}

export function runnerFailed(message: string, kind: 'transient' | 'final' = 'transient'): RunEnd {
  return { kind, error: { code: 'runner_failed', message } };
}

export function withinCap(end: Extract<RunEnd, { kind: 'completed' }>, limit: number): RunEnd {
  const text = typeof end.result === 'string' ? end.result : JSON.stringify(end.result);
  return Buffer.byteLength(text) > limit ? outputTooLarge(limit) : end;
}
