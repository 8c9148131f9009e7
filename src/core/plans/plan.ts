import { EMPTY_TRAIL, type Trail } from '../audit/entry.js';
import type { Dollars } from '../money.js';
import type { CallKind, Guardrails } from './guardrails.js';

export interface Counters {
  readonly steps: number;
  readonly tool_calls: number;
  readonly calls: Readonly<Partial<Record<CallKind, number>>>;
  readonly spent: Dollars;
}

/** One run of an agent: its limits, what it has used, and the end of its audit trail. */
export interface Plan {
  readonly id: string;
  /** Null means that the plan runs under whatever the policy says. */
  readonly guardrails: Guardrails | null;
  readonly counters: Counters;
  readonly held: Dollars;
  readonly trail: Trail;
}

export function newPlan(id: string, guardrails: Guardrails | null): Plan {
  return {
    id,
    guardrails,
    counters: { steps: 0, tool_calls: 0, calls: {}, spent: '0.00' },
    held: '0.00',
    trail: EMPTY_TRAIL,
  };
}
