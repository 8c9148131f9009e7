import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { withPostgres } from '../../../scripts/postgres/cluster.js';
import { findPrograms, serverUser } from '../../../scripts/postgres/programs.js';
import { sql } from '../../support/postgres.js';

export const WITHOUT_CLUSTER =
  !findPrograms() && 'needs PostgreSQL\'s programs: "apt-get install postgresql"';

interface Cluster {
  readonly location: string;
  stop(mode: 'fast' | 'immediate'): Promise<unknown>;
  start(): Promise<unknown>;
}

/** Runs `work` on a cluster that no other test uses, and so may be stopped. */
export async function withOwnCluster(work: (cluster: Cluster) => Promise<void>): Promise<void> {
  const shared = process.env.HOLDPOINT_TEST_POSTGRES;
  delete process.env.HOLDPOINT_TEST_POSTGRES;
  try {
    await withPostgres(async () => {
      const location = process.env.HOLDPOINT_TEST_POSTGRES;
      const [{ data_directory }] = await sql(location, 'SHOW data_directory');
      const options = { cwd: dirname(String(data_directory)), ...serverUser() };
      const control = (...args: string[]) =>
        promisify(execFile)(join(findPrograms(), 'pg_ctl'), [...args, '--pgdata=data', '--wait'], options);
      await work({
        location,
        stop: (mode) => control('stop', `--mode=${mode}`),
        start: () => control('start', '-l', 'log', '-o', `-p ${new URL(location).port}`),
      });
    });
  } finally {
    if (shared) process.env.HOLDPOINT_TEST_POSTGRES = shared;
  }
}
