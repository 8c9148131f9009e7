import { recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import type { Transaction } from './store.js';

/**
 * Lets work that is taken up again go on under the plan that was made for it: its clock starts again, and a
 * copy of the policy's guardrails is renewed. What it has used still counts, so this gets round no other limit.
 */
export function resume(context: Context, transaction: Transaction, id: string): void {
  const plan = transaction.get('plan', id);
  if (!plan) return;
  const guardrails = plan.guardrails_copied ? context.policy.guardrails : plan.guardrails;
  recordDecision(
    context,
    transaction,
    { ...plan, guardrails, started_at: undefined },
    {
      event: 'resume',
      result: 'allowed',
      reason: 'The work was taken up again, so its time counts from the next call.',
      facts: { guardrails },
    },
  );
}
