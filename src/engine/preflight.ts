import { describeValue } from '../core/faults.js';
import type { GateFailure } from '../core/gates/gate.js';
import {
  evaluateGate,
  type GateVerdict,
  type PreflightInputs,
  type PreflightResult,
} from '../core/gates/preflight.js';
import { deepFreeze, isMapping } from '../core/json.js';
import { applyGrants } from '../core/plans/guardrails.js';
import { newPlan } from '../core/plans/plan.js';
import { suggestion } from '../core/suggest.js';
import { recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { checkId } from './input.js';

function failed({ code, message }: Omit<GateFailure, 'selector_path'>): PreflightResult {
  return deepFreeze({ ok: false, failures: [{ code, message, selector_path: null }], budget_summary: null });
}

export function runGate(
  { policy, limits }: Pick<Context, 'policy' | 'limits'>,
  name: string,
  inputs: PreflightInputs = {},
): GateVerdict {
  const stray = isMapping(inputs)
    ? Object.keys(inputs).find((key) => key !== 'settings' && key !== 'request')
    : describeValue(inputs);
  if (stray !== undefined) {
    const message = `A preflight takes a mapping of "settings" and "request", but was given ${stray}.`;
    return { result: failed({ code: 'invalid_request', message }), grants: null };
  }
  const gate = policy.gates.get(name);
  if (gate) return evaluateGate(gate, inputs, limits);
  const message = `The policy has no gate named "${name}".${suggestion(name, policy.gates.keys())}`;
  return { result: failed({ code: 'unknown_gate', message }), grants: null };
}

/** Runs a gate and, only if it passes, opens a plan with what it grants. */
export async function startPlan(
  context: Context,
  gate: string,
  planId: string,
  inputs?: PreflightInputs,
): Promise<PreflightResult> {
  const id = checkId('plan', planId);
  if (!id.ok) return failed(id.error);
  const { result, grants } = runGate(context, gate, inputs);
  if (!result.ok) return result;

  return context.store.transact([{ kind: 'plan', id: planId }], (transaction) => {
    if (transaction.get('plan', planId)) {
      const message = `The plan "${planId}" exists already and was left as it is. Start the run under a new plan id.`;
      return failed({ code: 'conflict', message });
    }
    recordDecision(context, transaction, newPlan(planId, applyGrants(context.policy.guardrails, grants)), {
      event: 'preflight',
      result: 'allowed',
      rule: `gates.${gate}`,
      reason: `The gate "${gate}" passed.`,
      facts: { grants, summary: result.budget_summary },
    });
    return result;
  });
}
