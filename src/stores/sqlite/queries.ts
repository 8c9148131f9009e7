import type { Database } from './connect.js';
import type { Kind } from '../../core/state.js';
import type { AuditQuery, ListQuery, StoredLink } from '../../engine/store.js';
import { LAST_TEXT } from '../workspace.js';

/** The reads that need no write lock. */
export interface Queries {
  readonly body: (kind: Kind, id: string) => string | undefined;
  readonly bodies: (kind: Kind, query: ListQuery) => string[];
  readonly links: (query: AuditQuery) => StoredLink[];
  readonly isEmpty: () => boolean;
}

// With a bare parameter in a range or a limit, SQLite plans the statement afresh for every value.
export const ON_SHELF = 'shelf = ? AND rank > +? AND rank < +? ORDER BY rank LIMIT +?';

export function queriesOn(database: Database): Queries {
  const bodies = (sql: string): ReturnType<Database['prepare']> =>
    database.prepare(`SELECT body FROM records WHERE kind = ? AND ${sql}`).pluck();
  const links = (sql: string): ReturnType<Database['prepare']> =>
    database.prepare(`SELECT position, plan, seq, origin, entry, hash FROM audit WHERE ${sql} LIMIT ?`);

  const one = bodies('id = ?');
  const byId = bodies('id > +? AND id < +? ORDER BY id LIMIT +?');
  const byRank = bodies(ON_SHELF);
  const allLinks = links('position > ? ORDER BY position');
  const planLinks = links('plan = ? AND seq > ? ORDER BY seq');
  const anything = database.prepare('SELECT 1 FROM records UNION ALL SELECT 1 FROM audit LIMIT 1');

  return {
    body: (kind, id) => (id.includes('\0') ? undefined : (one.get(kind, id) as string | undefined)),
    bodies: (kind, { index: shelf, after = '', before = LAST_TEXT, limit }) =>
      shelf === undefined
        ? byId.all(kind, after, before, limit)
        : byRank.all(kind, shelf, after, before, limit),
    links: ({ plan, after, limit }) =>
      plan === undefined ? allLinks.all(after, limit) : planLinks.all(plan, after, limit),
    isEmpty: () => anything.get() === undefined,
  };
}
