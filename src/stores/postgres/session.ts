// What may be left on a connection between transactions. A pooler such as PgBouncer may give each transaction
// another server session, and share that session with other programs, so nothing may be left there.
import pg from 'pg';

export interface SessionNeeds {
  /** The server's time limits, by the names of their settings. */
  readonly limits: Readonly<Record<string, string>>;
  /** The URL says that its pooler keeps one server session for each connection. */
  readonly hasSessionPooler: boolean;
}

/** For each connection that is set up, the SQL that its transactions start with. It is empty in a session of our own. */
const preambles = new WeakMap<pg.ClientBase, string>();

/** Whether every statement of this connection reaches the same server session. */
export async function ownsSession(client: pg.ClientBase, needs: SessionNeeds): Promise<boolean> {
  if (needs.hasSessionPooler) return true;
  // A pooler greets a client with a process id that it made up. It does not say which mode it is in.
  const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
  return 'processID' in client && client.processID === rows[0]?.pid;
}

/** Sets the time limits, once for each connection. They are not start-up parameters, since PgBouncer refuses those. */
export async function setUpSession(client: pg.ClientBase, needs: SessionNeeds): Promise<void> {
  if (preambles.has(client)) return;
  const set = (scope: string): string =>
    Object.entries(needs.limits)
      .map(([name, value]) => `SET ${scope} ${name} = ${pg.escapeLiteral(value)};`)
      .join('');
  const isOwn = await ownsSession(client, needs);
  if (isOwn) await client.query(set('SESSION'));
  preambles.set(client, isOwn ? '' : set('LOCAL'));
}

/** The statements that give a transaction its time limits, where its session does not have them. */
export function localLimits(client: pg.ClientBase): string {
  return preambles.get(client) ?? '';
}

/** Only in a session of our own may a statement have a name, and so stay prepared. */
export const isOwnSession = (client: pg.ClientBase): boolean => preambles.get(client) === '';
