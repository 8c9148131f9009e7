import type { Policy } from '../policy.js';
import { refuse, type Refused } from '../refusal.js';
import { howToRaiseGuardrail, PLAN_LIMITS } from './guardrails.js';
import type { Work } from './measures.js';
import { guardrailsOf, type Lineage } from './plan.js';

/** Refuses work that would take a plan, or one of its ancestors, past a limit. */
export function checkLimits(policy: Policy, lineage: Lineage, work: Work): Refused | undefined {
  const plans = lineage.map((plan, index) => ({ plan, index, guardrails: guardrailsOf(plan, policy) }));
  for (const { key, code, valueIn, measure } of PLAN_LIMITS) {
    for (const { plan, index, guardrails } of plans) {
      const limit = valueIn(guardrails);
      if (limit === undefined || !measure) continue;
      const exempt = guardrails.repeat_exempt ?? [];
      const excess = measure({ limit: Number(limit), plan, below: lineage.slice(0, index), exempt }, work);
      if (!excess) continue;
      const rule = `guardrails.${key}`;
      const remedy = excess.remedy?.(rule) ?? `${howToRaiseGuardrail(plan.id, key)}, or end the run.`;
      return refuse(code, `The plan "${plan.id}" ${excess.predicate}. ${remedy}`, {
        rule,
        details: { plan: plan.id, limit, ...excess.details },
      });
    }
  }
  return undefined;
}

/** Refuses any new work under a plan that was stopped or is out of time. */
export function checkRunning(policy: Policy, lineage: Lineage, now: number): Refused | undefined {
  const stopped = lineage.find((plan) => plan.stopped);
  if (!stopped) return checkLimits(policy, lineage, { now });
  return refuse('plan_stopped', `The plan "${stopped.id}" was stopped. To go on, start a new plan.`, {
    details: { plan: stopped.id },
  });
}
