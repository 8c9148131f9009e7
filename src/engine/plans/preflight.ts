import { refuseRole } from '../../core/access/permissions.js';
import {
  failedPreflight,
  type PreflightInputs,
  type PreflightResult,
  runGate,
} from '../../core/gates/preflight.js';
import { decideStart } from '../../core/plans/decide.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { checkId } from '../input.js';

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
  if (!id.ok) return accept(failedPreflight(id.error));
  const { result, grants } = runGate(context, gate, inputs);
  if (!result.ok) return accept(result);
  const started = await execute(context, [planKey(plan)], (scope, state) =>
    decideStart(scope, state, { plan, gate, grants, summary: result.budget_summary }),
  );
  return accept(started.ok ? result : failedPreflight(started.error));
}
