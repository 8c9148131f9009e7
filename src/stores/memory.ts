import type { Kind, Records } from '../engine/records.js';
import type { ListQuery, Store, StoredLink } from '../engine/store.js';
import { parseRecord, type Row, Workspace } from './workspace.js';

function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve) => resolve(work()));
}

// The databases order text by its UTF-8 bytes, and JavaScript's own order differs for emoji.
function compareText(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** Keeps nothing past the process. It holds text, as the others do, so no caller shares an object with it. */
export function openMemoryStore(): Store {
  const records = new Map<Kind, Map<string, Row>>();
  const links: StoredLink[] = [];
  const chains = new Map<string, StoredLink[]>();
  const read = (kind: Kind, id: string): string | undefined => records.get(kind)?.get(id)?.body ?? undefined;

  function commit(workspace: Workspace): void {
    for (const row of workspace.rows()) {
      const rows = records.get(row.kind) ?? new Map<string, Row>();
      records.set(row.kind, rows);
      if (row.body === null) rows.delete(row.id);
      else rows.set(row.id, row);
    }
    for (const link of workspace.links) {
      const stored = Object.freeze({ ...link, position: links.length + 1 });
      const chain = chains.get(link.plan) ?? [];
      chains.set(link.plan, chain);
      chain.push(stored);
      links.push(stored);
    }
  }

  function list<K extends Kind>(kind: K, { shelf, after, before, limit }: ListQuery): Records[K][] {
    const order = (row: Row): string => (shelf === undefined ? row.id : (row.rank ?? ''));
    return [...(records.get(kind)?.values() ?? [])]
      .filter((row) => shelf === undefined || row.shelf === shelf)
      .filter((row) => after === undefined || compareText(order(row), after) > 0)
      .filter((row) => before === undefined || compareText(order(row), before) < 0)
      .sort((a, b) => compareText(order(a), order(b)))
      .slice(0, limit)
      .map((row) => parseRecord<K>(row.body ?? ''));
  }

  return {
    transact: (_keys, decide) =>
      promised(() => {
        const workspace = new Workspace(read);
        const result = workspace.run(decide);
        commit(workspace);
        return result;
      }),
    get: (kind, id) => promised(() => new Workspace(read).run((transaction) => transaction.get(kind, id))),
    list: (kind, query) => promised(() => list(kind, query)),
    readAudit: ({ plan, after, limit }) =>
      promised(() => (plan === undefined ? links : (chains.get(plan) ?? [])).slice(after, after + limit)),
    close: () => Promise.resolve(),
  };
}
