import { resolve } from 'node:path';
import { type Store, StoreUnavailableError } from '../engine/store.js';
import { openMemoryStore } from './memory.js';

/** Opens `memory` or a SQLite path. A driver is loaded only when it is needed. */
export async function openStore(location: string): Promise<Store> {
  if (location === 'memory') return openMemoryStore();
  if (location === '' || /^[a-z][a-z\d+.-]+:\/\//i.test(location)) {
    throw new StoreUnavailableError('The store must be "memory" or the path of a SQLite file.');
  }
  const { openSqliteStore } = await import('./sqlite/store.js');
  return openSqliteStore(resolve(location));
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
    get: async (kind, id) => (await opened()).get(kind, id),
    list: async (kind, query) => (await opened()).list(kind, query),
    readAudit: async (query) => (await opened()).readAudit(query),
    async close() {
      closed = true;
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
