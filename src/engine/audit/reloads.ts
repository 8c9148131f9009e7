import { POLICY_TRAIL } from '../../core/audit/own-trails.js';
import { decided, stamp } from '../../core/decision.js';
import { describeError } from '../../core/errors.js';
import { type Policy, stampOf } from '../../core/policy.js';
import { droppedSafeguards } from '../../core/policy-change.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';

/** Names what the context's policy has dropped since `before`, to `warn` and in the trail. It never throws. */
export async function reportDropped(
  context: Context,
  before: Policy,
  warn: (message: string) => void,
): Promise<void> {
  const dropped = droppedSafeguards(before, context.policy);
  if (dropped.length === 0) return;
  const reason = `The reloaded policy no longer has ${dropped.join(', ')}.`;
  const facts = { dropped, previous: stampOf(before) };
  warn(reason);
  await execute(context, [planKey(POLICY_TRAIL)], (scope) =>
    decided(null, {
      ...stamp(scope, POLICY_TRAIL),
      type: 'policy_reloaded',
      result: 'allowed',
      reason,
      facts,
    }),
  ).catch((error: unknown) => warn(`The audit trail did not get that reload: ${describeError(error)}`));
}
