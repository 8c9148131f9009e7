import type pg from 'pg';
import type { RecordKey } from '../../core/state.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { wakesWorkers } from '../../engine/tasks/queue.js';
import { pickingsOf } from '../claims.js';
import type { Batch } from '../durable.js';
import { type Job, type JobResult, runJobs } from '../group-commit.js';
import { type Row, slotName, Workspace } from '../workspace.js';
import type { Connections } from './connections.js';
import { WORK_CHANNEL } from './listener.js';
import { isStorable, type LockedRow, lockRows, pickRows, writeBatch } from './rows.js';
import { begin, commit } from './transaction.js';

type Locked = ReadonlyMap<string, LockedRow>;

// A round finds at least the next record of a chain, such as a plan's next ancestor.
const ROUNDS = 100;

/** Runs the decisions on the locked rows. Any other row reads as absent, and is handed to `onMiss`. */
function decide(
  jobs: readonly Job[],
  locked: Locked,
  picked: ReadonlyMap<Job, readonly string[]>,
  onMiss: (key: RecordKey) => void,
): Batch & { results: JobResult[] } {
  const workspace = new Workspace((kind, id, name) => {
    if (!isStorable(id)) throw new RangeError(`PostgreSQL cannot keep the id ${JSON.stringify(id)}.`);
    const row = locked.get(name);
    if (!row) onMiss({ kind, id });
    return row?.body ?? undefined;
  });
  const results = runJobs(workspace, jobs, picked);
  return { results, rows: workspace.rows(), links: workspace.links };
}

/** Removals for the rows that were made only to be locked. */
function placeholders(locked: Locked, written: readonly Row[]): Row[] {
  const names = new Set(written.map(({ kind, id }) => slotName(kind, id)));
  return [...locked]
    .filter(([name, { body }]) => body === null && !names.has(name))
    .map(([, row]) => ({ ...row, shelf: null, rank: null }));
}

interface Picked {
  readonly ids: Map<Job, string[]>;
  /** Picking has locked these already. */
  readonly rows: Map<string, LockedRow>;
  readonly needed: Map<string, RecordKey>;
}

async function pick(client: pg.ClientBase, jobs: readonly Job[]): Promise<Picked> {
  const picked: Picked = { ids: new Map(), rows: new Map(), needed: new Map() };
  for (const [job, picking] of pickingsOf(jobs)) {
    const rows = await pickRows(client, picking);
    picked.ids.set(
      job,
      rows.map(({ id }) => id),
    );
    for (const row of rows) {
      picked.rows.set(slotName(row.kind, row.id), row);
      for (const key of picking.keysOf(row.body ?? '')) picked.needed.set(slotName(key.kind, key.id), key);
    }
  }
  return picked;
}

async function lock(
  client: pg.ClientBase,
  keys: ReadonlyMap<string, RecordKey>,
  { rows, needed }: Picked,
): Promise<Locked> {
  const locked = new Map(rows);
  const rest: RecordKey[] = [];
  for (const [name, key] of new Map([...keys, ...needed])) {
    if (key.isNew) locked.set(name, { kind: key.kind, id: key.id, body: null });
    else if (!rows.has(name)) rest.push(key);
  }
  if (rest.length > 0) for (const [name, row] of await lockRows(client, rest)) locked.set(name, row);
  return locked;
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
    // What a round picks is its own: by the next, another worker may have it.
    const picked = await pick(client, jobs);
    const locked = await lock(client, keys, picked);
    // In the end a miss throws inside its decision, which then fails alone.
    const { results, rows, links } = decide(jobs, locked, picked.ids, round < ROUNDS ? want : giveUp);
    // The plan's lock is what makes the positions of its links rise.
    for (const { plan } of links) if (!locked.has(slotName('plan', plan))) want({ kind: 'plan', id: plan });
    const isComplete = [...keys.keys()].every((name) => locked.has(name));
    if (isComplete && rows.length + links.length > 0) {
      await writeBatch(client, { rows: [...rows, ...placeholders(locked, rows)], links });
      if (rows.some(wakesWorkers)) await client.query(`NOTIFY ${WORK_CHANNEL}`);
      await commit(client, ticket, witness);
      return results;
    }
    await client.query('ROLLBACK');
    if (isComplete) return results;
    if (round > ROUNDS) giveUp();
  }
}
