import type { AuditOrigin } from '../../core/audit/entry.js';
import type { AuditedEvent } from '../../core/events.js';
import { sha256 } from '../../core/hash.js';
import { planIn } from '../../core/plans/lineage.js';
import type { AuditLink, Transaction } from '../store.js';
import { entryOf, isWhole, storedEntry } from './forms.js';

/** Writing and verifying both make the entry from what is stored, so they cannot disagree. */
function hashOf(previous: string, link: Omit<AuditLink, 'hash'>): string {
  const text = isWhole(link) ? link.entry : JSON.stringify(entryOf(link));
  return sha256(`${previous}\n${link.plan}\n${link.seq}\n${link.origin}\n${text}`);
}

/** The time of an entry that is stored whole, whose first key is its timestamp. A damaged entry gets 0. */
export function timeOfEntry(entry: string): number {
  return Date.parse(/"timestamp":"([^"]+)"/.exec(entry)?.[1] ?? '') || 0;
}

/** Whether a link is as it was written, after the one with the hash `previous`. */
export function follows(previous: string, link: AuditLink): boolean {
  if (isWhole(link) && link.at !== timeOfEntry(link.entry)) return false;
  try {
    return link.hash === hashOf(previous, link);
  } catch {
    // No entry can be made of what is stored.
    return false;
  }
}

/** Appends an event to its plan's hash chain. */
export function appendToTrail(transaction: Transaction, event: AuditedEvent): void {
  const plan = planIn(transaction, event.plan);
  let { length, head, visible_from, visible_count } = plan.trail;
  function append(origin: AuditOrigin, at: number, entry: string): void {
    const link = { plan: plan.id, seq: ++length, at, origin, entry, hash: '' };
    link.hash = head = hashOf(head, link);
    transaction.append(link);
    if (origin !== 'load') visible_count++;
  }

  append(event.type === 'metadata_load' ? 'load' : 'decision', Math.floor(event.at), storedEntry(event));
  if (event.type === 'metadata_load' && event.entries) {
    // The old entries leave the visible trail, but stay in the chain.
    [visible_from, visible_count] = [length + 1, 0];
    for (const entry of event.entries.map((each) => JSON.stringify(each)))
      append('loaded', timeOfEntry(entry), entry);
  }
  transaction.put('plan', { ...plan, trail: { length, head, visible_from, visible_count } });
}
