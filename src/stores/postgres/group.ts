import type pg from 'pg';
import type { RecordKey } from '../../engine/records.js';
import { StoreUnavailableError } from '../../engine/store.js';
import type { Batch } from '../durable.js';
import { type Job, type JobResult, runJobs } from '../group-commit.js';
import { type Row, slotName, Workspace } from '../workspace.js';
import type { Connections } from './connections.js';
import { isStorable, type LockedRow, lockRows, writeBatch } from './rows.js';
import { begin, commit } from './transaction.js';

type Locked = ReadonlyMap<string, LockedRow>;

// A round finds at least the next record of a chain, such as a plan's next ancestor.
const ROUNDS = 100;

/** Runs the decisions on the locked rows. Any other row reads as absent, and is handed to `onMiss`. */
function decide(
  jobs: readonly Job[],
  locked: Locked,
  onMiss: (key: RecordKey) => void,
): Batch & { results: JobResult[] } {
  const workspace = new Workspace((kind, id) => {
    if (!isStorable(id)) throw new RangeError(`PostgreSQL cannot keep the id ${JSON.stringify(id)}.`);
    const row = locked.get(slotName(kind, id));
    if (!row) onMiss({ kind, id });
    return row?.body ?? undefined;
  });
  const results = runJobs(workspace, jobs);
  return { results, rows: workspace.rows(), links: workspace.links };
}

/** Removals for the rows that were made only to be locked. */
function placeholders(locked: Locked, written: readonly Row[]): Row[] {
  const names = new Set(written.map(({ kind, id }) => slotName(kind, id)));
  return [...locked]
    .filter(([name, { body }]) => body === null && !names.has(name))
    .map(([, row]) => ({ ...row, shelf: null, rank: null }));
}

/** Runs a group of jobs as one transaction, starting again until all that they touch is locked. */
export async function commitGroup(
  client: pg.ClientBase,
  jobs: readonly Job[],
  witness: Connections,
): Promise<JobResult[]> {
  const keys = new Map<string, RecordKey>();
  const want = (key: RecordKey): void => void keys.set(slotName(key.kind, key.id), key);
  const giveUp = (): never => {
    throw new StoreUnavailableError(
      `The store ${witness.name} could not lock what a decision needs: it asked for another record in each of ${ROUNDS} rounds. Try again.`,
    );
  };
  for (const job of jobs) job.keys.filter(({ id }) => isStorable(id)).forEach(want);

  for (let round = 1; ; round++) {
    const ticket = await begin(client);
    const locked = await lockRows(client, [...keys.values()]);
    // In the end a miss throws inside its decision, which then fails alone.
    const { results, rows, links } = decide(jobs, locked, round < ROUNDS ? want : giveUp);
    // The plan's lock is what makes the positions of its links rise.
    for (const { plan } of links) want({ kind: 'plan', id: plan });
    const isComplete = keys.size === locked.size;
    if (isComplete && rows.length + links.length > 0) {
      await writeBatch(client, { rows: [...rows, ...placeholders(locked, rows)], links });
      await commit(client, ticket, witness);
      return results;
    }
    await client.query('ROLLBACK');
    if (isComplete) return results;
    if (round > ROUNDS) giveUp();
  }
}
