import type { Approval } from '../core/approvals/approval.js';
import type { Refusal } from '../core/refusal.js';
import type { WithheldReply } from '../core/tools/withheld.js';
import type { Context } from './context.js';
import { timeKey } from './indexes.js';
import { eachRecord, type Transaction } from './store.js';

function approvalsOf(transaction: Transaction, ids: readonly string[]): Approval[] {
  return ids.flatMap((id) => transaction.get('approval', id) ?? []);
}

function keepUntilExpiry(transaction: Transaction, reply: Omit<WithheldReply, 'expires_at'>): void {
  const expires_at = approvalsOf(transaction, reply.approvals).reduce(
    (first, approval) => Math.min(first, approval.expires_at),
    Infinity,
  );
  transaction.put('withheld', { ...reply, expires_at });
}

/** Keeps `reply` if `refusal` only means that it must wait, and otherwise forgets it. */
export function withhold(
  transaction: Transaction,
  reply: Omit<WithheldReply, 'approvals' | 'expires_at'>,
  refusal: Refusal,
): void {
  const ids = refusal.details?.approvals;
  if (refusal.code !== 'confirmation_required' || typeof ids !== 'object' || ids === null) {
    transaction.remove('withheld', reply.id);
    return;
  }
  for (const approval of approvalsOf(transaction, ids)) {
    transaction.put('approval', {
      ...approval,
      replies: [...new Set([...(approval.replies ?? []), reply.id])],
    });
  }
  keepUntilExpiry(transaction, { ...reply, approvals: ids });
}

/** A denial removes the replies that waited on it; a grant keeps them for as long as it lasts. */
export function followVerdict(transaction: Transaction, { id, status, replies = [] }: Approval): void {
  for (const replyId of replies) {
    const reply = transaction.get('withheld', replyId);
    if (!reply?.approvals.includes(id)) continue;
    if (status === 'denied') transaction.remove('withheld', replyId);
    else keepUntilExpiry(transaction, reply);
  }
}

export async function forgetExpiredReplies({ store, clock }: Context): Promise<void> {
  const now = clock.now();
  for await (const { id } of eachRecord(store, 'withheld', { index: 'kept', before: timeKey(now + 1) })) {
    await store.transact([{ kind: 'withheld', id }], (transaction) => {
      if ((transaction.get('withheld', id)?.expires_at ?? Infinity) <= now)
        transaction.remove('withheld', id);
    });
  }
}
