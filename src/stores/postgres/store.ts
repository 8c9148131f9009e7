import type { DurableStore } from '../durable.js';
import { GroupCommit } from '../group-commit.js';
import type { Migration } from '../migrations.js';
import { addressOf } from './address.js';
import { Connections } from './connections.js';
import { fill } from './fill.js';
import { formatOf, migrate } from './format.js';
import { commitGroup } from './group.js';
import { listenForWork } from './listener.js';
import { readsOn } from './reads.js';

const READERS = 4;

/** Whether the database holds a store. Unlike opening, it makes none. */
export async function hasPostgresStore(url: string): Promise<boolean> {
  const connections = new Connections(addressOf(url), 1);
  try {
    return (await connections.run(formatOf)) > 0;
  } finally {
    await connections.close();
  }
}

export async function openPostgresStore(
  url: string,
  migrations?: readonly Migration[],
): Promise<DurableStore> {
  const address = addressOf(url);
  // Groups commit one at a time, on a connection that no burst of reads can take from them.
  const writer = new Connections(address, 1);
  const readers = new Connections(address, READERS);
  const groups = new GroupCommit((jobs) => writer.run((client) => commitGroup(client, jobs, readers)));
  async function close(): Promise<void> {
    await groups.close();
    await writer.close();
    await readers.close();
  }

  try {
    await writer.run((client) => migrate(client, address.name, migrations));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    ...readsOn(readers),
    transact: groups.transact,
    claim: groups.claim,
    watch: (wake) => listenForWork(address, wake),
    fill: (batches) => writer.run((client) => fill(client, batches(), readers)),
    close,
  };
}
