import { join } from 'node:path';
import { scratchFolder } from './scratch.js';

export interface StoreKind {
  name: string;
  /** Whether another process, or a later one, sees the same contents. */
  durable: boolean;
  skip?: string | false;
  newLocation(): Promise<string>;
}

export const STORE_KINDS: StoreKind[] = [
  { name: 'memory', durable: false, newLocation: async () => 'memory' },
  { name: 'sqlite', durable: true, newLocation: async () => join(scratchFolder(), 'state.db') },
];

export const DURABLE_STORES = STORE_KINDS.filter(({ durable }) => durable);
