import type { Plan } from '../../core/plans/plan.js';
import { type Shelving, timeRank } from '../shelving.js';

export const RECENT_PLANS = 'recent';

// Shelves are read upwards, so time is counted back from here.
const LAST_MINUTE = 10 ** 12;

export const workedAt = (plan: Plan): number | undefined => plan.charged_at ?? plan.started_at;

/** By the minute, so that a busy plan does not move in the index with every call. */
export function shelvePlan(plan: Plan): Shelving {
  const minute = Math.floor((workedAt(plan) ?? 0) / 60_000);
  return { shelf: RECENT_PLANS, rank: `${timeRank(LAST_MINUTE - minute)}/${plan.id}` };
}
