import { join } from 'node:path';
import { newPostgresLocation, WITHOUT_POSTGRES } from './postgres.js';
import { scratchFolder } from './scratch.js';

export interface StoreKind {
  name: string;
  /** Whether another process, or a later one, sees the same contents. */
  durable: boolean;
  skip?: string | false;
  newLocation(): Promise<string>;
}

/** The location of a fresh, empty store. */
export async function newLocation(kind: 'memory' | 'sqlite' | 'postgres'): Promise<string> {
  if (kind === 'postgres') return newPostgresLocation();
  return kind === 'sqlite' ? join(scratchFolder(), 'state.db') : 'memory';
}

export const STORE_KINDS: StoreKind[] = [
  { name: 'memory', durable: false, newLocation: () => newLocation('memory') },
  { name: 'sqlite', durable: true, newLocation: () => newLocation('sqlite') },
  { name: 'postgres', durable: true, skip: WITHOUT_POSTGRES, newLocation: () => newLocation('postgres') },
];

export const DURABLE_STORES = STORE_KINDS.filter(({ durable }) => durable);
