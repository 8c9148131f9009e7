import type { Caller } from './caller.js';
import type { DomainEvent } from './events.js';
import type { ModuleEvent } from './extensions.js';
import type { PlanReference } from './plans/lineage.js';
import type { Policy } from './policy.js';
import type { Refused } from './refusal.js';
import type { Indexes, Kind, State, Write } from './state.js';

/** What a reaction knows besides the stored state and the event. */
export interface Occasion {
  readonly policy: Policy;
  /** In milliseconds since 1970. */
  readonly now: number;
  /** A new id with this prefix. A decision that runs again is given the same ids again. */
  readonly newId: (prefix: string) => string;
}

/** A capability outside the core, which keeps records of the kinds `K` and has the events `E`. All of it is pure. */
export interface Module<K extends Kind = never, E extends ModuleEvent = never> {
  readonly records: Indexes<K>;
  /** The writes that each of its events stands for. */
  readonly apply: { readonly [T in E['type']]: (event: E & { type: T }, state: State) => Write[] };
  /** What any event brings about in this module, once it has been applied. That belongs in the same transaction. */
  readonly react?: (event: DomainEvent, state: State, occasion: Occasion) => readonly DomainEvent[];
  /** Why the caller may not be the first to use a plan. */
  readonly refuseNewPlan?: (caller: Caller, state: State, plan: PlanReference) => Refused | undefined;
}

type Appliers = Partial<Record<ModuleEvent['type'], (event: ModuleEvent, state: State) => Write[]>>;

export function applyInModule(modules: readonly Module[], state: State, event: ModuleEvent): Write[] {
  for (const { apply } of modules) {
    const writes = (apply as Appliers)[event.type]?.(event, state);
    if (writes) return writes;
  }
  throw new Error(`No module applies the event "${event.type}". List its module in src/modules/index.ts.`);
}
