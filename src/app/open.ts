import { resolve } from 'node:path';
import type { Limits } from '../core/limits.js';
import type { Outcome } from '../core/refusal.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import { type Clock, type Context, systemClock } from '../engine/context.js';
import { reportDropped } from '../engine/audit/reloads.js';
import { InFlight } from '../engine/in-flight.js';
import { type DeliveryAttempt, deliverDue } from '../modules/notify/deliver.js';
import { replay, type ReplayOptions } from '../engine/replay/replay.js';
import type { ReplayReport } from '../engine/replay/report.js';
import type { Store } from '../engine/store.js';
import type { HttpGateway } from '../gateway/http.js';
import type { MediaOptions, MediaReport } from '../modules/media/process.js';
import type { MediaStatus } from '../modules/media/domain/status.js';
import type { TraceParent } from '../modules/notify/spans.js';
import type { PolicySource } from '../policy/check.js';
import type { FetchOptions } from '../server/fetch.js';
import { lazyStore, openStore } from '../stores/open.js';
import { withScratch } from '../stores/scratch.js';
import { DEFAULT_POLICY_FILE, defaultStoreLocation, LivePolicy } from './configure.js';
import { limitsFrom } from './limits.js';
import { checkOptions } from './options.js';
import type { Environment } from '../policy/configuration.js';
import { createHoldpoint, type Holdpoint } from './holdpoint.js';
import { openTracing } from '../modules/notify/tracing.js';
import { createWorker, type Worker, type WorkerOptions } from '../modules/tasks/worker.js';

export interface HoldpointOptions {
  /** A path, or the policy as text or data. Default: `holdpoint.yaml`. Null is for work on a store alone. */
  readonly policy?: string | PolicySource | null;
  /** Default: `HOLDPOINT_STORE`, else `.holdpoint/state.db` beside the policy. It opens on first use. */
  readonly store?: string | Store;
  /** Guards in code, which run after the policy's own. */
  readonly guards?: readonly CustomGuard[];
  /** The name that the audit trail records as having asked. */
  readonly actor?: string;
  readonly limits?: Partial<Limits>;
  readonly clock?: Clock;
  readonly env?: Environment;
  /** Told of each model or tier that is dropped for a fault. Default: a process warning. */
  readonly warn?: (message: string) => void;
}

export const HOLDPOINT_OPTIONS = [
  'policy',
  'store',
  'guards',
  'actor',
  'limits',
  'clock',
  'env',
  'warn',
] as const;

export interface OpenedHoldpoint extends Holdpoint {
  /** Reads the policy again, or another one. A bad one throws, and the old one goes on serving. */
  reloadPolicy(policy?: string | PolicySource): void;
  /** The gateway with no server: a `fetch` for the openai, @anthropic-ai/sdk and ai packages. */
  fetch(options?: FetchOptions): typeof fetch;
  /** A worker on this policy and store. Options that cannot work throw. */
  worker(options?: WorkerOptions): Worker;
  /** The journal of recordings. Its code is loaded on first use. */
  readonly media: {
    /** Gives the recordings of a day, or of every day, their outcomes. A missing decoder throws. */
    process(day?: string, options?: MediaOptions): Promise<Outcome<MediaReport>>;
    status(day: string): Promise<Outcome<MediaStatus>>;
  };
  /** Sends the messages that are due, where no server does. */
  sendWebhooks(): Promise<DeliveryAttempt[]>;
  /** Decides the store's recorded traffic again under this policy. It calls no model and writes nothing. */
  replay(options?: ReplayOptions): Promise<ReplayReport>;
}

function sourceOf(policy: string | PolicySource): PolicySource {
  return typeof policy === 'string' ? { file: policy } : policy;
}

export interface OpenedParts {
  readonly holdpoint: OpenedHoldpoint;
  /** `parent` names the caller's span, for one that is in another process. */
  readonly context: (parent?: TraceParent) => Context;
  readonly policy: LivePolicy;
}

export function openParts(options: HoldpointOptions): OpenedParts {
  const {
    env = process.env,
    guards,
    clock = systemClock,
    warn = (message) => process.emitWarning(message, 'HoldpointWarning'),
  } = options;
  for (const guard of guards ?? []) checkOptions('a guard', guard, ['name', 'check']);
  const limits = limitsFrom(env, options.limits);
  const source = options.policy === null ? { document: {} } : sourceOf(options.policy ?? DEFAULT_POLICY_FILE);
  const policy = new LivePolicy(source, { limits, guards, warn });
  if (options.policy === null) policy.current = { ...policy.current, hash: null };
  const location =
    options.store ?? defaultStoreLocation(env, resolve('file' in source ? source.file : DEFAULT_POLICY_FILE));
  const store = typeof location === 'string' ? lazyStore(() => openStore(location)) : location;
  const caller = { name: options.actor ?? 'library' };
  const inFlight = new InFlight();
  const { mayWait } = inFlight;
  const tracing = openTracing(env, warn);
  function context(parent?: TraceParent): Context {
    const { current } = policy;
    const observe: Context['observe'] = tracing && ((event) => tracing.observe(current, event, parent));
    return { policy: current, store, clock, limits, caller, mayWait, observe };
  }

  async function sendWebhooks(): Promise<DeliveryAttempt[]> {
    const sender = (await import('../modules/notify/send.js')).openSender(env, clock);
    return deliverDue(context(), sender.send).finally(() => sender.close());
  }

  // The HTTP client is slow to load, and most uses of the library never need it.
  let opening: Promise<HttpGateway> | undefined;
  const gateway = (): Promise<HttpGateway> =>
    (opening ??= import('../gateway/http.js').then(({ openGateway }) => openGateway(env, inFlight)));
  const holdpoint = createHoldpoint(context, inFlight);
  const closeStore = holdpoint.close.bind(holdpoint);
  const extras: Omit<OpenedHoldpoint, Exclude<keyof Holdpoint, 'close'>> = {
    sendWebhooks: () => inFlight.track(sendWebhooks()),
    media: {
      process: (day, mediaOptions) =>
        inFlight.track(
          import('../modules/media/process.js').then(({ processMedia }) =>
            processMedia(context(), gateway, day, mediaOptions),
          ),
        ),
      status: async (day) =>
        (await import('../modules/media/journal.js')).mediaStatus(policy.current.media.journal, day),
    },
    async replay(replayOptions = {}) {
      checkOptions('replay', replayOptions, ['since', 'limit', 'onProgress']);
      return withScratch((scratch) => replay(context(), scratch, replayOptions));
    },
    worker: (workerOptions) =>
      createWorker(
        context,
        { warn, ...workerOptions },
        env,
        typeof location === 'string' ? location : undefined,
      ),
    reloadPolicy(next) {
      const before = policy.current;
      policy.reload(next === undefined ? undefined : sourceOf(next));
      void inFlight.track(reportDropped(context(), before, warn));
    },
    fetch(fetchOptions = {}) {
      checkOptions('fetch', fetchOptions, ['plan', 'parent', 'budget', 'session_id', 'labels']);
      return async (input, init) => {
        const { guardedFetch } = await import('../server/fetch.js');
        const headers = Object.fromEntries(
          new Headers(init?.headers ?? (input instanceof Request ? input.headers : {})),
        );
        return guardedFetch(
          context(headers.traceparent ? headers : undefined),
          await gateway(),
          fetchOptions,
          input,
          init,
        );
      };
    },
    async close() {
      await closeStore();
      await (await opening)?.close();
      await tracing?.close();
    },
  };
  return { holdpoint: Object.assign(holdpoint, extras), context, policy };
}

/** Loads a policy and gives the engine that enforces it. A policy that cannot be used throws. */
export function openHoldpoint(options: HoldpointOptions = {}): OpenedHoldpoint {
  checkOptions('openHoldpoint', options, HOLDPOINT_OPTIONS);
  return openParts(options).holdpoint;
}
