import { resolve } from 'node:path';
import {
  DEFAULT_POLICY_FILE,
  defaultStoreLocation,
  type Environment,
  limitsFrom,
  loadPolicy,
} from './configure.js';
import type { Limits } from './core/limits.js';
import type { CustomGuard } from './core/sessions/guards.js';
import { type Clock, type Context, systemClock } from './engine/context.js';
import { createHoldpoint, type Holdpoint } from './engine/holdpoint.js';
import type { Store } from './engine/store.js';
import type { PolicySource } from './policy/check.js';
import { lazyStore, openStore } from './stores/open.js';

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

export interface OpenedHoldpoint extends Holdpoint {
  /** Reads the policy again, or another one. A bad one throws, and the old one goes on serving. */
  reloadPolicy(policy?: string | PolicySource): void;
}

function sourceOf(policy: string | PolicySource): PolicySource {
  return typeof policy === 'string' ? { file: policy } : policy;
}

/** Loads a policy and gives the engine that enforces it. A policy that cannot be used throws. */
export function openHoldpoint(options: HoldpointOptions = {}): OpenedHoldpoint {
  const {
    env = process.env,
    guards,
    warn = (message) => process.emitWarning(message, 'HoldpointWarning'),
  } = options;
  const limits = limitsFrom(env, options.limits);
  let source = options.policy === null ? { document: {} } : sourceOf(options.policy ?? DEFAULT_POLICY_FILE);
  const policy = loadPolicy(source, { limits, guards, warn });
  const store =
    options.store ?? defaultStoreLocation(env, resolve('file' in source ? source.file : DEFAULT_POLICY_FILE));
  let context: Context = {
    policy: options.policy === null ? { ...policy, hash: null } : policy,
    store: typeof store === 'string' ? lazyStore(() => openStore(store)) : store,
    clock: options.clock ?? systemClock,
    limits,
    caller: { name: options.actor ?? 'library' },
  };
  return Object.assign(
    createHoldpoint(() => context),
    {
      reloadPolicy(policy: string | PolicySource = source) {
        context = { ...context, policy: loadPolicy(sourceOf(policy), { limits, guards, warn }) };
        source = sourceOf(policy);
      },
    },
  );
}
