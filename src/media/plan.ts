import { hash } from 'node:crypto';
import { pathOf, type Segment } from '../core/media/names.js';
import { recordDecision } from '../engine/audit/chain.js';
import type { Context } from '../engine/context.js';

const LONGEST_ID = 200;

export function planIdOf(segment: Segment, file: string): string {
  const id = `media:${pathOf(segment)}/${file}`;
  if (id.length <= LONGEST_ID) return id;
  const suffix = `~${hash('sha256', id).slice(0, 16)}`;
  return id.slice(0, LONGEST_ID - suffix.length).toWellFormed() + suffix;
}

/** The budget of the key that a segment's folder is named for. Revoking a key does not lift it. */
export async function budgetOf({ store }: Context, { key }: Segment): Promise<string | undefined> {
  const pointer = await store.get('key_pointer', key);
  return pointer && (await store.get('key', pointer.key))?.budget;
}

/**
 * Lets a later run go on under a file's plan: its clock starts again, and it takes the policy's present
 * guardrails. What it has used still counts, so running again and again gets round no limit.
 */
export function resumePlan(context: Context, id: string): Promise<void> {
  return context.store.transact([{ kind: 'plan', id }], (transaction) => {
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
        reason: 'Another run took up this recording, so its time counts from the next call.',
        facts: { guardrails },
      },
    );
  });
}
