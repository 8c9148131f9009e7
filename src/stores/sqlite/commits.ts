import type Database from 'better-sqlite3';
import { pickingsOf } from '../claims.js';
import type { Batch } from '../durable.js';
import { type Job, type JobResult, runJobs } from '../group-commit.js';
import { slotName, Workspace } from '../workspace.js';
import { fileAt, type StoreFile, whenFree } from './connect.js';
import type { Queries } from './queries.js';
import { Writer } from './writer.js';
import { writesOn } from './writes.js';

export interface Decided extends Batch {
  readonly results: JobResult[];
}

// Below this size of group, handing it to the thread costs more than it saves.
const BUSY_GROUP = 8;
const BUSY_FOR_MILLISECONDS = 100;
// A short burst would be over before the thread had started.
const BUSY_GROUPS_TO_START = 10;
const CLASHES_TO_REST = 3;
const REST_MILLISECONDS = 1000;
const MOST_REMEMBERED_CHARACTERS = 1_000_000;

function decide(jobs: readonly Job[], queries: Queries, known?: ReadonlyMap<string, string>): Decided {
  const picked = [...pickingsOf(jobs)].map(([job, picking]) => [job, queries.pick(picking)] as const);
  const faults: unknown[] = [];
  const workspace = new Workspace((kind, id) => {
    try {
      return known?.get(slotName(kind, id)) ?? queries.body(kind, id);
    } catch (fault) {
      faults.push(fault);
      throw fault;
    }
  });
  const results = runJobs(workspace, jobs, new Map(picked));
  // A read that fails is the store's outage, and not the fault of the decision that made it.
  if (faults.length > 0) throw faults[0];
  return { results, rows: workspace.rows(), links: workspace.links };
}

/**
 * Commits groups of jobs, one at a time. As a rule that is under the file's lock on this thread. While this
 * process is busy and is the only one writing, it decides without the lock and lets a `Writer` commit.
 */
export class Commits {
  readonly #file: StoreFile;
  readonly #underLock: (jobs: readonly Job[]) => Decided;
  readonly #withoutLock: (jobs: readonly Job[]) => Decided;
  /** What the writer has lately committed. It would refuse a decision that was made on a stale one. */
  readonly #remembered = new Map<string, string>();
  #rememberedCharacters = 0;
  #writer: Writer | undefined;
  #busyGroups = 0;
  #busyUntil = 0;
  #clashes = 0;
  #restUntil = 0;

  constructor(database: Database.Database, queries: Queries) {
    const write = writesOn(database);
    this.#file = fileAt(database.name);
    const decideAndWrite = database.transaction((jobs: readonly Job[]) => {
      const decided = decide(jobs, queries);
      write(decided);
      return decided;
    });
    this.#underLock = (jobs) => decideAndWrite.immediate(jobs);
    this.#withoutLock = database.transaction((jobs: readonly Job[]) =>
      decide(jobs, queries, this.#remembered),
    );
  }

  async commit(jobs: readonly Job[]): Promise<Decided> {
    const writer = this.#writerFor(jobs);
    const decided = writer && (await this.#commitThrough(writer, jobs));
    return decided ?? whenFree(this.#file.path, () => this.#underLock(jobs));
  }

  async close(): Promise<void> {
    await this.#writer?.close();
  }

  #writerFor(jobs: readonly Job[]): Writer | undefined {
    const now = performance.now();
    if (jobs.length >= BUSY_GROUP) {
      this.#busyUntil = now + BUSY_FOR_MILLISECONDS;
      if (++this.#busyGroups === BUSY_GROUPS_TO_START) this.#writer = Writer.start(this.#file);
    }
    return this.#writer?.isReady && now < this.#busyUntil && now >= this.#restUntil
      ? this.#writer
      : undefined;
  }

  /** Gives nothing, with nothing written, when other connections keep getting in between. */
  async #commitThrough(writer: Writer, jobs: readonly Job[]): Promise<Decided | undefined> {
    for (let isFirstTry = true; this.#clashes < CLASHES_TO_REST; isFirstTry = false) {
      const decided = await whenFree(this.#file.path, () => this.#withoutLock(jobs));
      if (await writer.commitIfAlone({ rows: decided.rows, links: decided.links })) {
        if (isFirstTry) this.#clashes = 0;
        this.#remember(decided);
        return decided;
      }
      this.#forget();
      this.#clashes++;
    }
    this.#clashes = 0;
    this.#restUntil = performance.now() + REST_MILLISECONDS;
    return undefined;
  }

  #remember({ rows }: Batch): void {
    for (const { kind, id, body } of rows) {
      const name = slotName(kind, id);
      this.#rememberedCharacters += (body?.length ?? 0) - (this.#remembered.get(name)?.length ?? 0);
      if (body === null) this.#remembered.delete(name);
      else this.#remembered.set(name, body);
    }
    if (this.#rememberedCharacters > MOST_REMEMBERED_CHARACTERS) this.#forget();
  }

  #forget(): void {
    this.#remembered.clear();
    this.#rememberedCharacters = 0;
  }
}
