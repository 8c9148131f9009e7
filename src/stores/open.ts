import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Store, StoreUnavailableError } from '../engine/store.js';
import { openMemoryStore } from './memory.js';
import type { DurableStore } from './workspace.js';

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

export function isUrl(location: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(location);
}

function sqlitePath(location: string): string {
  if (location !== '' && !isUrl(location)) return resolve(location);
  throw new StoreUnavailableError(
    'The store must be "memory", the path of a SQLite file or a postgres:// URL.',
  );
}

/** Whether a store has been made at a SQLite path or a PostgreSQL URL. */
export async function storeExists(location: string): Promise<boolean> {
  if (!isPostgresUrl(location)) return existsSync(sqlitePath(location));
  return (await import('./postgres/store.js')).hasPostgresStore(location);
}

export async function openDurableStore(location: string): Promise<DurableStore> {
  if (isPostgresUrl(location)) return (await import('./postgres/store.js')).openPostgresStore(location);
  const path = sqlitePath(location);
  return (await import('./sqlite/store.js')).openSqliteStore(path);
}

/** Opens `memory`, a SQLite path or a PostgreSQL URL. A driver is loaded only when it is needed. */
export async function openStore(location: string): Promise<Store> {
  return location === 'memory' ? openMemoryStore() : openDurableStore(location);
}

/** A store that opens on first use, so that work which needs no state touches none. */
export function lazyStore(open: () => Promise<Store>): Store {
  let opening: Promise<Store> | undefined;
  let closed = false;
  function opened(): Promise<Store> {
    if (closed) return Promise.reject(new StoreUnavailableError('The store is closed.'));
    // An outage at the start must not be remembered for good.
    return (opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
  }
  return {
    transact: async (keys, decide) => (await opened()).transact(keys, decide),
    claim: async (query, decide) => (await opened()).claim(query, decide),
    watch: async (wake) => (await opened()).watch(wake),
    get: async (kind, id) => (await opened()).get(kind, id),
    list: async (kind, query) => (await opened()).list(kind, query),
    readAudit: async (query) => (await opened()).readAudit(query),
    sumCharges: async (query) => (await opened()).sumCharges(query),
    async close() {
      closed = true;
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
