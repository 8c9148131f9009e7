import type { Requirements } from './capabilities.js';

export type RoutingMode = 'active' | 'shadow';

export const DEFAULT_TIER = 'default';

export interface Tier {
  readonly name: string;
  readonly model: string;
  readonly fallbacks: readonly string[];
  /** Whether the worker default may take the work that its own models cannot. */
  readonly use_worker_default: boolean;
  readonly requires: Requirements;
  readonly mode: RoutingMode;
}

/** A tier that was left out for a fault. It is remembered so that its work blocks and says why. */
export interface DroppedTier {
  readonly fault: string;
  /** Its own mode where that could be read, else the policy's. */
  readonly mode: RoutingMode;
}

export interface Routing {
  readonly mode: RoutingMode;
  readonly default_model: string | null;
  readonly tiers: ReadonlyMap<string, Tier>;
  readonly dropped: ReadonlyMap<string, DroppedTier>;
}
