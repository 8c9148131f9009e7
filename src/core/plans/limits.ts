import type { Policy } from '../policy.js';
import { type RefusalCode, refuse, type Refused } from '../refusal.js';
import { type Guardrails, howToRaiseGuardrail } from './guardrails.js';
import { guardrailsOf, type Lineage, type Plan } from './plan.js';

export interface CountedLimit {
  readonly code: RefusalCode;
  /** Its path under `guardrails`. */
  readonly key: string;
  /** What is counted, in the plural. */
  readonly noun: string;
  readonly limit: (guardrails: Guardrails) => number | undefined;
  readonly used: (plan: Plan) => number;
}

/** Refuses `wanted` more of something, if a plan or one of its ancestors has too few left. */
export function checkCount(
  policy: Policy,
  lineage: Lineage,
  counted: CountedLimit,
  wanted: number,
): Refused | undefined {
  for (const plan of lineage) {
    const limit = counted.limit(guardrailsOf(plan, policy));
    const used = counted.used(plan);
    if (limit === undefined || used + wanted <= limit) continue;
    const rule = `guardrails.${counted.key}`;
    return refuse(
      counted.code,
      `The plan "${plan.id}" has used ${used} of its ${limit} ${counted.noun}, and this needs ${wanted} more. ${howToRaiseGuardrail(plan.id, counted.key)}, or end the run.`,
      { rule, details: { plan: plan.id, limit, used, wanted } },
    );
  }
  return undefined;
}

/** Refuses any new work under a plan that was stopped or is out of time. */
export function checkRunning(policy: Policy, lineage: Lineage, now: number): Refused | undefined {
  const stopped = lineage.find((plan) => plan.stopped);
  if (stopped) {
    return refuse('plan_stopped', `The plan "${stopped.id}" was stopped. To go on, start a new plan.`, {
      details: { plan: stopped.id },
    });
  }
  for (const plan of lineage) {
    const limit = guardrailsOf(plan, policy).max_seconds;
    const used = Math.max(0, now - (plan.started_at ?? now)) / 1000;
    if (limit === undefined || used < limit) continue;
    const rule = 'guardrails.max_seconds';
    return refuse(
      'time_limit',
      `The plan "${plan.id}" may run for ${limit} seconds, and started ${used} seconds ago. ${howToRaiseGuardrail(plan.id, 'max_seconds')}, or end the run.`,
      { rule, details: { plan: plan.id, limit, used } },
    );
  }
  return undefined;
}
