import { createHoldpoint, type Holdpoint } from '../app/holdpoint.js';
import { createWorker, type Worker, type WorkerOptions } from '../app/worker.js';
import type { CallInput } from '../core/calls/request.js';
import type { Limits } from '../core/limits.js';
import type { Policy } from '../core/policy.js';
import type { Outcome } from '../core/refusal.js';
import type { Clock, Context } from '../engine/context.js';
import { replay, type ReplayOptions } from '../engine/replay/replay.js';
import type { ReplayReport } from '../engine/replay/report.js';
import type { Store } from '../engine/store.js';
import type { CallResult } from '../gateway/self-reported.js';
import type { MediaReport } from '../media/process.js';
import { openMemoryStore } from '../stores/memory.js';
import { callWithFallbacks, type ScriptedAnswer } from './fall-back.js';
import type { MediaRun } from './media/process.js';

type MaybeRemote<F extends (...parameters: never[]) => unknown> = (
  ...parameters: Parameters<F>
) => ReturnType<F> | Promise<ReturnType<F>>;

/** How the steps reach the engine, so that one scenario can run at several depths. */
export interface Driver extends Omit<Holdpoint, 'policy' | 'preflight' | 'route' | 'cost' | 'tool'> {
  cost: MaybeRemote<Holdpoint['cost']>;
  preflight: MaybeRemote<Holdpoint['preflight']>;
  route: MaybeRemote<Holdpoint['route']>;
  /** A call as the gateway makes it, which goes on to a fallback when a model is down. */
  callWithFallbacks(input: CallInput, answer: ScriptedAnswer): Promise<CallResult<null>>;
  /** A worker on the same store, policy and clock. */
  worker(options: WorkerOptions): Worker;
  /** Replays the store's traffic under the policy as it stands now. */
  replay(options: ReplayOptions): Promise<ReplayReport>;
  /** Processes every day of a journal, on the same store, policy and clock. */
  processMedia(run: MediaRun): Promise<Outcome<MediaReport>>;
}

export interface DriverSetup {
  /** The policy as it stands now; a scenario may change it. */
  readonly policy: () => Policy;
  readonly clock: Clock;
  readonly limits: Limits;
  /** Told of each event after its commit. */
  readonly observe?: Context['observe'];
}

/** Calls the engine in this process. */
export function engineDriver(
  { policy, clock, limits, observe }: DriverSetup,
  store: Store = openMemoryStore(),
): Driver {
  const context = (): Context => ({
    policy: policy(),
    store,
    clock,
    limits,
    observe,
    caller: { name: 'scenario' },
  });
  return Object.assign(createHoldpoint(context), {
    callWithFallbacks: (input: CallInput, answer: ScriptedAnswer) =>
      callWithFallbacks(context(), input, answer),
    replay: (options: ReplayOptions) => replay(context(), openMemoryStore(), options),
    worker: (options: WorkerOptions) => createWorker(context, options),
    processMedia: async (run: MediaRun) =>
      (await import('./media/process.js')).processJournal(context(), run),
  });
}
