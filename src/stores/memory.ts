import type { Kind, Records } from '../core/state.js';
import type { ListQuery, Store, StoredLink, Transaction } from '../engine/store.js';
import { wakesWorkers } from '../engine/tasks/queue.js';
import { parseRecord, type Row, Workspace } from './workspace.js';

function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve) => resolve(work()));
}

// The databases order text by its UTF-8 bytes, and JavaScript's own order differs for emoji.
function compareText(a: string, b: string): number {
  if (/[\ud800-\udfff]/.test(a) || /[\ud800-\udfff]/.test(b))
    return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : Number(a > b);
}

function rowsIn(groups: Map<string, Map<string, Row>>, name: string): Map<string, Row> {
  const rows = groups.get(name) ?? new Map<string, Row>();
  groups.set(name, rows);
  return rows;
}

/** Keeps nothing past the process. It holds text, as the others do, so no caller shares an object with it. */
export function openMemoryStore(): Store {
  const records = new Map<string, Map<string, Row>>();
  const shelves = new Map<string, Map<string, Row>>();
  const watchers = new Set<() => void>();
  const links: StoredLink[] = [];
  const chains = new Map<string, StoredLink[]>();
  const read = (kind: Kind, id: string): string | undefined => records.get(kind)?.get(id)?.body ?? undefined;

  function commit(workspace: Workspace): void {
    const written = workspace.rows();
    for (const row of written) {
      const before = records.get(row.kind)?.get(row.id);
      if (before?.shelf) rowsIn(shelves, `${row.kind}:${before.shelf}`).delete(row.id);
      if (row.shelf) rowsIn(shelves, `${row.kind}:${row.shelf}`).set(row.id, row);
      if (row.body === null) rowsIn(records, row.kind).delete(row.id);
      else rowsIn(records, row.kind).set(row.id, row);
    }
    if (written.some(wakesWorkers)) for (const wake of watchers) wake();
    for (const link of workspace.links) {
      const stored = Object.freeze({ ...link, position: links.length + 1 });
      const chain = chains.get(link.plan) ?? [];
      chains.set(link.plan, chain);
      chain.push(stored);
      links.push(stored);
    }
  }

  function list<K extends Kind>(kind: K, { index: shelf, after, before, limit }: ListQuery): Records[K][] {
    const order = (row: Row): string => (shelf === undefined ? row.id : (row.rank ?? ''));
    return [...(shelf === undefined ? rowsIn(records, kind) : rowsIn(shelves, `${kind}:${shelf}`)).values()]
      .filter((row) => after === undefined || compareText(order(row), after) > 0)
      .filter((row) => before === undefined || compareText(order(row), before) < 0)
      .sort((a, b) => compareText(order(a), order(b)))
      .slice(0, limit)
      .map((row) => parseRecord<K>(row.body ?? ''));
  }

  function transact<T>(decide: (transaction: Transaction) => T): T {
    const workspace = new Workspace(read);
    const result = workspace.run(decide);
    commit(workspace);
    return result;
  }

  return {
    transact: (_keys, decide) => promised(() => transact(decide)),
    claim: (query, decide) =>
      promised(() => transact((transaction) => decide(transaction, list(query.kind, query)))),
    watch(wake) {
      watchers.add(wake);
      return Promise.resolve(() => promised(() => void watchers.delete(wake)));
    },
    get: (kind, id) => promised(() => new Workspace(read).run((transaction) => transaction.get(kind, id))),
    list: (kind, query) => promised(() => list(kind, query)),
    readAudit: ({ plan, after, limit }) =>
      promised(() => (plan === undefined ? links : (chains.get(plan) ?? [])).slice(after, after + limit)),
    close: () => Promise.resolve(),
  };
}
