import { refuseRole } from '../../core/access/permissions.js';
import { describeValue } from '../../core/faults.js';
import type { GateFailure } from '../../core/gates/gate.js';
import {
  evaluateGate,
  type GateVerdict,
  type PreflightInputs,
  type PreflightResult,
} from '../../core/gates/preflight.js';
import { deepFreeze, isMapping } from '../../core/json.js';
import { decideStart } from '../../core/plans/decide.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { suggestion } from '../../core/suggest.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { checkId } from '../input.js';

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

/** Runs a gate and, only if it passes, opens a plan with what it grants. A gate that fails is a result, and no refusal. */
export async function startPlan(
  context: Context,
  gate: string,
  plan: string,
  inputs?: PreflightInputs,
): Promise<Outcome<PreflightResult>> {
  const forbidden = refuseRole(context.caller, 'preflight');
  if (forbidden) return forbidden;
  const id = checkId('plan', plan);
  if (!id.ok) return accept(failed(id.error));
  const { result, grants } = runGate(context, gate, inputs);
  if (!result.ok) return accept(result);
  const started = await execute(context, [planKey(plan)], (scope, state) =>
    decideStart(scope, state, { plan, gate, grants, summary: result.budget_summary }),
  );
  return accept(started.ok ? result : failed(started.error));
}
