import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { addressOf, type PostgresAddress } from './address.js';
import { setUpSession } from './session.js';
import { connectFirst, tlsRemedy } from './tls.js';

const NOT_SESSION_MODE = "The pooler is not in session mode: remove pool_mode=session from the store's URL.";

// By SQLSTATE, or by its class, which is its first two characters.
const REMEDIES: Readonly<Record<string, string>> = {
  '22023': "Correct that parameter in the store's URL.",
  '25006': 'Point --store at the primary server, and let it take writes.',
  '26000': NOT_SESSION_MODE,
  '28': 'Check the user and the password.',
  '3D000': 'Create the database, or correct its name.',
  '3F000': 'Create the schema that search_path names, and grant the user its use.',
  '40': 'Other transactions kept getting in its way; try again.',
  '42501':
    'Grant the user that right. The first start and each upgrade also need the right to create tables.',
  '42P05': NOT_SESSION_MODE,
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
  if (cause.message.startsWith('unsupported startup parameter'))
    return 'The pooler cannot pass "options" on. Remove it from the URL and from PGOPTIONS, and use ALTER ROLE … SET search_path.';
  const code = cause.code ?? '';
  return REMEDIES[code] ?? REMEDIES[code.slice(0, 2)] ?? "Check the server's log.";
}

function unavailable(store: string, cause: unknown): StoreUnavailableError {
  if (cause instanceof StoreUnavailableError) return cause;
  // A host with several addresses fails with an error for each, and no message of its own.
  const reason = describeError(cause instanceof AggregateError ? cause.errors[0] : cause);
  const remedy = tlsRemedy(cause) ?? remedyFor(cause);
  return new StoreUnavailableError(`The store ${store} cannot be used: ${reason}. ${remedy}`, { cause });
}

const TRIES = 8;

/** Reports every failure as a StoreUnavailableError, and reconnects after an outage. */
export class ConnectionPool {
  readonly name: string;
  readonly connectMilliseconds: number;
  readonly #address: PostgresAddress;
  readonly #lost = new WeakSet<pg.ClientBase>();
  readonly #running = new Set<Promise<unknown>>();
  /** One for each way to connect. The way that worked last comes first. */
  #pools: readonly pg.Pool[];
  #closing: Promise<void> | undefined;

  constructor(address: PostgresAddress, size: number) {
    this.name = address.name;
    this.connectMilliseconds = address.connectMilliseconds;
    this.#address = address;
    this.#pools = address.ways.map((way) =>
      new pg.Pool({ ...way, max: size, allowExitOnIdle: true })
        // An error event with no listener ends the process. The pool itself drops an idle connection that fails.
        .on('error', () => undefined)
        .on('connect', (client) => client.on('error', () => this.#lost.add(client))),
    );
  }

  #connect(): Promise<pg.PoolClient> {
    return connectFirst(this.#pools, async (pool) => {
      const client = await pool.connect();
      this.#pools = [pool, ...this.#pools.filter((other) => other !== pool)];
      return client;
    });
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
      const client = await this.#connect();
      try {
        await setUpSession(client, this.#address);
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
    return (this.#closing ??= Promise.allSettled(this.#running).then(async () => {
      await Promise.all(this.#pools.map((pool) => pool.end()));
    }));
  }
}

/** Runs `work` on a connection of its own, and closes that. `store` is the name to use in messages. */
export function connectOnce<T>(
  url: string,
  work: (client: pg.ClientBase, store: string) => Promise<T>,
): Promise<T> {
  const pool = new ConnectionPool(addressOf(url), 1);
  return pool.run((client) => work(client, pool.name)).finally(() => pool.close());
}
