import { KINDS } from '../../../src/engine/indexes.js';
import { eachLink, eachRecord, type Store } from '../../../src/engine/store.js';

/** Every record and audit entry as one text, to search for what must not be kept. */
export async function everythingIn(store: Store): Promise<string> {
  const contents: unknown[] = [];
  for (const kind of KINDS) for await (const record of eachRecord(store, kind)) contents.push(record);
  for await (const link of eachLink(store)) contents.push(link);
  return JSON.stringify(contents);
}
