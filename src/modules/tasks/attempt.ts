import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import { startHeartbeat } from '../../engine/heartbeat.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { finishTask, renewLease } from './claims.js';
import type { Claim } from './domain/claim.js';
import type { RunEnd } from './domain/run.js';
import type { Task } from './domain/task.js';
import { type Runner, runnerFailed } from './runners/runner.js';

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

  async #run(
    context: Context,
    claim: Claim,
    { runner, timeout_seconds, max_output_bytes }: AttemptTerms,
  ): Promise<Task | undefined> {
    const stopHeartbeat = startHeartbeat(claim.request.hold_seconds, async () => {
      if (!(await renewLease(context, claim))) this.interrupt();
    });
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
      stopHeartbeat();
    }
  }
}
