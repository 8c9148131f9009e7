import type { Plan } from '../../../core/plans/plan.js';

/** What pruning has removed that left no checkpoint: the plans of calls that named none. A store has one such record. */
export interface Pruning {
  readonly id: string;
  /** The audit entries that those plans had. */
  readonly entries: number;
  /** The greatest of their ids, which sort by age. */
  readonly last_plan: string;
}

export const PRUNING_ID = 'store';

const hasMadeUpId = (id: string): boolean => /^call_[\da-z]{31}$/.test(id);

/** It was made for a call that named no plan, and only that call's conversation has gone on with it since. */
export function isUnnamed({
  id,
  alone,
  conversation,
  counters,
  guardrails,
  overrides,
  stopped,
}: Plan): boolean {
  const isOwnWork = conversation ?? (alone === true && counters.steps <= 1);
  return isOwnWork && hasMadeUpId(id) && !guardrails && !overrides && !stopped;
}

/** Whether pruning explains why a store has no plan with this id. */
export function mayBePruned(id: string, pruning: () => Pruning | undefined): boolean {
  return hasMadeUpId(id) && id <= (pruning()?.last_plan ?? '');
}

export interface Retention {
  /** How many days finished history is kept. */
  readonly days: number;
  /** The absolute path of the folder that history is written to before it is removed. */
  readonly archive?: string;
}

/** The last entry that was removed from a plan's audit chain. The entries that remain are verified from here. */
export interface AuditCheckpoint {
  /** The plan's id. */
  readonly id: string;
  readonly seq: number;
  readonly hash: string;
}
