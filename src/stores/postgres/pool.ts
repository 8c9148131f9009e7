import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';

export interface PostgresAddress {
  readonly url: string;
  /** For messages: it has no password, and no parameters, which may hold one. */
  readonly name: string;
  readonly connectMilliseconds: number;
}

const CONNECT_SECONDS = 10;

export function addressOf(url: string): PostgresAddress {
  // A later "@" means that a "/", "?" or "#" cut the password short, and the rest would be shown.
  if (!URL.canParse(url) || /^[^/]*\/\/[^/?#]*[/?#].*@/s.test(url)) {
    throw new StoreUnavailableError(
      'The store\'s URL cannot be read. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any "@", "/", "?" or "#" inside a part.',
    );
  }
  const { protocol, username, host, pathname, searchParams } = new URL(url);
  const seconds = Number(searchParams.get('connect_timeout'));
  return {
    url,
    name: `${protocol}//${username && `${username}@`}${host}${pathname}`,
    connectMilliseconds: (seconds > 0 ? seconds : CONNECT_SECONDS) * 1000,
  };
}

// By SQLSTATE, or by its class, which is its first two characters.
const REMEDIES: Readonly<Record<string, string>> = {
  '25006': 'Point --store at the primary server, and let it take writes.',
  '28': 'Check the user and the password.',
  '3D000': 'Create the database, or correct its name.',
  '3F000': 'Create the schema that search_path names, and grant the user its use.',
  '40': 'Other transactions kept getting in its way; try again.',
  '42501':
    'Grant the user that right. The first start and each upgrade also need the right to create tables.',
  '53100': "Free some space on the server's disk.",
  '53300': 'Close some connections to the server, or raise its max_connections.',
  '55P03': 'Another connection has kept a lock; end that connection or try again.',
  '57014': "Check the server's load, or raise statement_timeout in the store's URL.",
};

// Serialization failure, deadlock, and the ways in which a server ends a session.
const PASSING = /^(40001|40P01|57P01|57P02|57P05|25P03|08...)$/;

/** Whether the server's answer says that the same work may succeed on another try. */
function isPassing(error: unknown): boolean {
  return error instanceof pg.DatabaseError && PASSING.test(error.code ?? '');
}

function remedyFor(cause: unknown): string {
  if (!(cause instanceof pg.DatabaseError)) return 'Check that the server is running and can be reached.';
  const code = cause.code ?? '';
  return REMEDIES[code] ?? REMEDIES[code.slice(0, 2)] ?? "Check the server's log.";
}

function unavailable(store: string, cause: unknown): StoreUnavailableError {
  if (cause instanceof StoreUnavailableError) return cause;
  // A host with several addresses fails with an error for each, and no message of its own.
  const reason = describeError(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new StoreUnavailableError(`The store ${store} cannot be used: ${reason}. ${remedyFor(cause)}`, {
    cause,
  });
}

// In milliseconds. A parameter of the same name in the URL takes precedence.
const TIME_LIMITS = {
  lock_timeout: 20_000,
  // Below the lock limit, so that others outwait the locks of a machine that has vanished.
  idle_in_transaction_session_timeout: 15_000,
  statement_timeout: 30_000,
  // Kept by the driver, for a server that has stopped answering.
  query_timeout: 35_000,
};
const TRIES = 8;

/** Reports every failure as a StoreUnavailableError, and reconnects after an outage. */
export class ConnectionPool {
  readonly name: string;
  readonly connectMilliseconds: number;
  readonly #pool: pg.Pool;
  readonly #lost = new WeakSet<pg.ClientBase>();
  readonly #running = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor({ url, name, connectMilliseconds }: PostgresAddress, size: number) {
    this.name = name;
    this.connectMilliseconds = connectMilliseconds;
    this.#pool = new pg.Pool({
      ...TIME_LIMITS,
      connectionString: url,
      connectionTimeoutMillis: connectMilliseconds,
      fallback_application_name: 'holdpoint',
      max: size,
      keepAlive: true,
      allowExitOnIdle: true,
    });
    // An error event with no listener ends the process. The pool itself drops an idle connection that fails.
    this.#pool.on('error', () => undefined);
    this.#pool.on('connect', (client) => client.on('error', () => this.#lost.add(client)));
  }

  /** Runs `work`, and again on a fresh connection after a conflict or a lost connection. */
  run<T>(work: (client: pg.ClientBase) => Promise<T>): Promise<T> {
    const running = this.#retrying(work)
      .catch((cause: unknown) => Promise.reject(unavailable(this.name, cause)))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  async #retrying<T>(work: (client: pg.ClientBase) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const client = await this.#pool.connect();
      try {
        const result = await work(client);
        client.release();
        return result;
      } catch (error) {
        // Closing rolls back, and lets the next connection find a new primary.
        client.release(true);
        if (tries === TRIES || !this.#mayRetry(client, error)) throw error;
      }
      await sleep(Math.random() * 2 ** tries);
    }
  }

  #mayRetry(client: pg.ClientBase, error: unknown): boolean {
    // Our own errors are final. One of them says that a commit may have happened, which must not be repeated.
    if (error instanceof StoreUnavailableError) return false;
    return isPassing(error) || this.#lost.has(client);
  }

  /** Waits for the work under way, since a pool that is ending forgets those who queue for it. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.allSettled(this.#running).then(() => this.#pool.end()));
  }
}
