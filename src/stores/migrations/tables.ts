import type { Kind, Records } from '../../core/state.js';
import type { StoreReads } from '../queries.js';
import type { RecordChange } from '../workspace.js';

/** A store's tables, inside the transaction that migrates them. */
export interface MigratingTables extends StoreReads {
  write(changes: readonly RecordChange[]): Promise<unknown>;
  /** Takes JSON: a list of pairs, each an audit entry's position and its time. */
  setAuditTimes(pairs: string): Promise<unknown>;
}

export const PAGE = 1000;

/** Writes the changes that each record of a kind needs, a page at a time. */
export async function changeEach<K extends Kind>(
  tables: MigratingTables,
  kind: K,
  changesTo: (record: Records[K]) => readonly RecordChange[],
): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const records: Records[K][] = await tables.list(kind, { after, limit: PAGE });
    await tables.write(records.flatMap(changesTo));
    after = records[PAGE - 1]?.id;
  }
}
