import type { Caller } from '../core/caller.js';
import type { Scope } from '../core/decision.js';
import type { DomainEvent } from '../core/events.js';
import type { Limits } from '../core/limits.js';
import type { Policy } from '../core/policy.js';
import { newId } from './ids.js';
import { MODULES } from './modules.js';
import type { Store } from './store.js';

// Keeps what modules add to the core's types in the published declarations.
export type {} from '../modules/index.js';

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
}

export const systemClock: Clock = { now: () => Date.now() };

/** What one use case runs with. It sees one policy from start to end, even if another is swapped in. */
export interface Context {
  readonly policy: Policy;
  readonly store: Store;
  readonly clock: Clock;
  readonly limits: Limits;
  readonly caller: Caller;
  /** False once no use case should go on waiting for money or an approval. */
  readonly mayWait?: () => boolean;
  /** Told of each event after its commit. That includes the expiry of other callers' holds, if this use case finds one. */
  readonly observe?: (event: DomainEvent) => void;
}

export function scopeOf({ policy, caller, limits, clock }: Context, makeId = newId): Scope {
  return { policy, caller, limits, now: clock.now(), newId: makeId, modules: MODULES };
}
