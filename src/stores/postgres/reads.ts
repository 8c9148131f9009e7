import type pg from 'pg';
import type { Kind, Records } from '../../core/state.js';
import type { ListQuery, Store, StoredLink } from '../../engine/store.js';
import { LAST_TEXT, parseRecord } from '../workspace.js';
import type { Connections } from './connections.js';
import { isStorable } from './rows.js';

interface Statement {
  readonly name: string;
  readonly text: string;
}

const bodies = (name: string, sql: string): Statement => ({
  name: `holdpoint_${name}`,
  text: `SELECT body FROM holdpoint_records WHERE kind = $1 AND ${sql}`,
});
const links = (name: string, sql: string): Statement => ({
  name: `holdpoint_${name}`,
  text: `SELECT position, plan, seq, origin, entry, hash FROM holdpoint_audit WHERE ${sql}`,
});

const ONE = bodies('one', 'id = $2');
const BY_ID = bodies('by_id', 'id > $2 AND id < $3 ORDER BY id LIMIT $4');
const BY_RANK = bodies('by_rank', 'shelf = $5 AND rank > $2 AND rank < $3 ORDER BY rank LIMIT $4');
const ALL_LINKS = links('all_links', 'position > $1 ORDER BY position LIMIT $2');
const PLAN_LINKS = links('plan_links', 'plan = $3 AND seq > $1 ORDER BY seq LIMIT $2');

// The driver gives a bigint as text.
type LinkRow = Omit<StoredLink, 'position' | 'seq'> & Record<'position' | 'seq', string>;

export function readsOn(connections: Connections): Pick<Store, 'get' | 'list' | 'readAudit'> {
  async function select<R extends pg.QueryResultRow>(statement: Statement, values: unknown[]): Promise<R[]> {
    if (values.some((value) => typeof value === 'string' && !isStorable(value))) return [];
    return (await connections.run((client) => client.query<R>({ ...statement, values }))).rows;
  }

  async function records<K extends Kind>(statement: Statement, values: unknown[]): Promise<Records[K][]> {
    return (await select<{ body: string }>(statement, values)).map(({ body }) => parseRecord<K>(body));
  }

  return {
    get: async <K extends Kind>(kind: K, id: string) => (await records<K>(ONE, [kind, id]))[0],
    list: <K extends Kind>(kind: K, { index: shelf, after = '', before = LAST_TEXT, limit }: ListQuery) =>
      shelf === undefined
        ? records<K>(BY_ID, [kind, after, before, limit])
        : records<K>(BY_RANK, [kind, after, before, limit, shelf]),
    async readAudit({ plan, after, limit }) {
      const rows = await (plan === undefined
        ? select<LinkRow>(ALL_LINKS, [after, limit])
        : select<LinkRow>(PLAN_LINKS, [after, limit, plan]));
      return rows.map((row) => ({ ...row, position: Number(row.position), seq: Number(row.seq) }));
    },
  };
}
