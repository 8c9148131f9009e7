import type { Hold } from '../../core/calls/hold.js';
import { changeEach, type MigratingTables } from './tables.js';

/** Format 1 kept the id of a hold's one account, and neither its caller nor its time. Format 2 left some like that. */
type OldHold = Omit<Hold, 'key' | 'admitted_at'> & Partial<Hold> & { readonly account?: string };

function completed({ account, ...hold }: OldHold): Hold {
  const { key = '', admitted_at = hold.expires_at - hold.lease_seconds * 1000 } = hold;
  return { ...hold, key, admitted_at, ...(account !== undefined && { accounts: [{ id: account }] }) };
}

export function fillFormat3(tables: MigratingTables): Promise<void> {
  return changeEach(tables, 'hold', (before) => [
    { kind: 'hold', id: before.id, before, after: completed(before) },
  ]);
}
