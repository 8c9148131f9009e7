import type { Books } from '../../core/calls/hold.js';
import type { Policy } from '../../core/policy.js';
import type { Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import type { Transaction } from '../store.js';
import type { Recorded } from './recorded.js';
import type { Change, Finding } from './report.js';

/** The books as they would have been, at the moment of one entry. */
export interface World {
  /** With the new policy, and a clock that stands at the entry's time. */
  readonly context: Context;
  /** The new policy with every tier active. */
  readonly active: Policy;
  readonly transaction: Transaction;
  /** The entry is from before `since`: it stands as it was, and only fills the books. */
  readonly settled: boolean;
  readonly note: (finding: Finding) => void;
}

export function saveBooks({ transaction }: World, { lineage, account }: Books): void {
  for (const plan of lineage) transaction.put('plan', plan);
  if (account) transaction.put('account', account);
}

/** `before` names the model or the tools, as `after` does when it is allowed. One refusal is as good as another. */
export function changeOf(
  recorded: Recorded,
  subject: Change['subject'],
  before: string,
  after: Outcome<string>,
): Change | undefined {
  const { plan, seq, timestamp, allowed, facts } = recorded;
  const where = { subject, plan, seq, timestamp };
  if (!after.ok)
    return allowed
      ? { kind: 'refused', ...where, before, after: after.error.code, reason: after.error.message }
      : undefined;
  if (!allowed)
    return {
      kind: 'newly_allowed',
      ...where,
      before: facts.code ?? '',
      after: after.value,
      reason: `It was refused with ${facts.code}.`,
    };
  if (after.value === before) return undefined;
  return {
    kind: 'rerouted',
    ...where,
    before,
    after: after.value,
    reason: `It would go to "${after.value}" in place of "${before}".`,
  };
}
