import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { StoreUnavailableError } from '../../engine/store.js';
import type { Address } from './address.js';
import { isPassing, unavailable } from './failure.js';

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

/** A pool whose every failure is a StoreUnavailableError, and which an outage does not outlast. */
export class Connections {
  readonly name: string;
  readonly connectMilliseconds: number;
  readonly #pool: pg.Pool;
  readonly #lost = new WeakSet<pg.ClientBase>();
  readonly #running = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor({ url, name, connectMilliseconds }: Address, size: number) {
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
    // An error event that nobody hears ends the process. The pool itself drops an idle connection that fails.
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
    // Our own errors are verdicts, and one of them is that a commit may have happened.
    if (error instanceof StoreUnavailableError) return false;
    return isPassing(error) || this.#lost.has(client);
  }

  /** Waits for the work under way, since a pool that is ending forgets those who queue for it. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.allSettled(this.#running).then(() => this.#pool.end()));
  }
}
