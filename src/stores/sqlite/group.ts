import type { Database } from './connect.js';
import { pickingsOf } from '../claims.js';
import { type Job, type JobResult, runJobs } from '../group-commit.js';
import { type Row, Workspace } from '../workspace.js';
import type { Rows } from './rows.js';

interface Committed {
  readonly results: JobResult[];
  readonly written: readonly Row[];
}

/** Gives a function that runs a group of jobs as one transaction, under the file's lock. */
export function groupsOn(database: Database, rows: Rows): (jobs: readonly Job[]) => Committed {
  const commit = database.transaction((jobs: readonly Job[]): Committed => {
    rows.refresh();
    const picked = [...pickingsOf(jobs)].map(([job, picking]) => [job, rows.pick(picking)] as const);
    const faults: unknown[] = [];
    const workspace = new Workspace((kind, id, name) => {
      try {
        return rows.body(kind, id, name);
      } catch (fault) {
        faults.push(fault);
        throw fault;
      }
    });
    const results = runJobs(workspace, jobs, new Map(picked));
    // A read that fails is the store's outage, and not the fault of the decision that made it.
    if (faults.length > 0) throw faults[0];
    const written = workspace.rows();
    rows.write({ rows: written, links: workspace.links });
    return { results, written };
  });
  return (jobs) => {
    try {
      return commit.immediate(jobs);
    } catch (error) {
      rows.forget();
      throw error;
    }
  };
}
