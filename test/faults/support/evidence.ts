import { eachRecord } from '../../../src/engine/store.js';
import { openHoldpoint, openStore } from '../../../src/index.js';
import type { Entry, Evidence } from './checker.js';
import type { Served } from './provider.js';

const DAY_MILLISECONDS = 86_400_000;

/** Reads a store as it will be tomorrow, when every hold that lost its owner has expired. */
export async function gather(
  location: string,
  limits: Evidence['limits'],
  served: Served[],
  now = Date.now(),
): Promise<Evidence> {
  const store = await openStore(location);
  const engine = openHoldpoint({ policy: null, store, clock: { now: () => now + DAY_MILLISECONDS } });
  try {
    const [balances, entries] = [[], []];
    for await (const { id, spent, held } of engine.plans.list())
      balances.push({ purse: `plan ${id}`, spent, held });
    for await (const { id, spent, held } of eachRecord(store, 'account'))
      balances.push({ purse: id.replace('total/', 'budget '), spent, held });
    for await (const entry of engine.audit.export()) entries.push(entry);
    return { limits, entries, served, balances, chainFaults: [...(await engine.audit.verify()).faults] };
  } finally {
    await engine.close();
    await store.close();
  }
}

/** Drops repeats, and keeps the order. */
export const eachOnce = (entries: Entry[]): Entry[] => [
  ...new Map(entries.map((entry) => [entry.hash, entry])).values(),
];
