import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../../core/errors.js';
import { asJson, isMapping } from '../../core/json.js';
import type { Refusal } from '../../core/refusal.js';
import type { Claim, RunEnd } from './domain/run.js';
import { planOf, type Task } from './domain/task.js';
import type { Context } from '../../engine/context.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { finishTask, renewLease } from './claims.js';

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

export interface AttemptTerms {
  readonly runner: Runner;
  readonly timeout_seconds: number;
  readonly max_output_bytes: number;
}

const RECORD_AGAIN_MILLISECONDS = 1000;
const MOST_RECORD_ATTEMPTS = 60;

/** Waits out a short outage of the store, so that the result is not lost. After a long one, the lease runs out. */
async function record(context: Context, claim: Claim, end: RunEnd): Promise<Task | undefined> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await finishTask(context, claim, end);
    } catch (error) {
      if (!(error instanceof StoreUnavailableError) || attempt === MOST_RECORD_ATTEMPTS) throw error;
      await sleep(RECORD_AGAIN_MILLISECONDS);
    }
  }
}

/** One attempt at a claimed task: it keeps the lease alive, holds the runner to its time, and records the end. */
export class TaskAttempt {
  readonly ended: Promise<Task | undefined>;
  readonly #abort = new AbortController();
  readonly #freeSlot: () => void;
  #cutShort: (end: RunEnd) => void = () => undefined;

  /** `freeSlot` is called if the next task may be claimed before this one's end is recorded. */
  constructor(context: Context, claim: Claim, terms: AttemptTerms, freeSlot: () => void) {
    this.#freeSlot = freeSlot;
    this.ended = this.#run(context, claim, terms);
  }

  /** Ends it now, whether or not the runner heeds its signal, and puts the task back. */
  interrupt(end: RunEnd = { kind: 'interrupted' }): void {
    this.#cutShort(end);
    this.#abort.abort();
  }

  async #heartbeat(context: Context, claim: Claim): Promise<void> {
    if (!(await renewLease(context, claim))) this.interrupt();
  }

  async #run(
    context: Context,
    claim: Claim,
    { runner, timeout_seconds, max_output_bytes }: AttemptTerms,
  ): Promise<Task | undefined> {
    // A heartbeat that fails is made up for by the next.
    const heartbeats = setInterval(
      () => void this.#heartbeat(context, claim).catch(() => undefined),
      (claim.request.hold_seconds * 1000) / 3,
    );
    const deadline = setTimeout(() => {
      const message = `It ran for more than ${timeout_seconds} seconds. Make it quicker, or raise the worker's --timeout.`;
      this.interrupt({ kind: 'transient', error: { code: 'runner_timeout', message } });
    }, timeout_seconds * 1000);
    try {
      const end = await new Promise<RunEnd>((resolve) => {
        this.#cutShort = resolve;
        runner(claim, { context, signal: this.#abort.signal, max_output_bytes }).then(
          resolve,
          (error: unknown) => resolve(runnerFailed(describeError(error))),
        );
      });
      clearTimeout(deadline);
      const recording = record(context, claim, end);
      // No task depends on this one, so the next claim need not wait, and can share this commit.
      if (end.kind === 'completed' && claim.task.dependants.length === 0) this.#freeSlot();
      return await recording;
    } finally {
      clearInterval(heartbeats);
    }
  }
}
