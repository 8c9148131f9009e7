import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// Debian keeps the server's programs off the PATH, in a folder for each version.
const DEBIAN = '/usr/lib/postgresql';

export const HOW_TO_INSTALL =
  'needs PostgreSQL 15 or later: run "apt-get install postgresql" or "brew install postgresql", or set HOLDPOINT_TEST_POSTGRES to the URL of a scratch server';

/** The folder that holds PostgreSQL's server programs, if they are installed. */
export function findPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [...onPath, ...versions.map((version) => join(DEBIAN, version, 'bin'))].find((folder) =>
    ['initdb', 'pg_ctl', 'postgres'].every((name) => existsSync(join(folder, name))),
  );
}

/** PostgreSQL refuses to run as root, so root runs it as the `postgres` user. */
export function serverUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Runs one of the programs in the cluster's folder. Gives what it printed if it failed. */
export function runProgram({ programs, folder, user }, name, args) {
  const options = { cwd: folder, encoding: 'utf8', ...user };
  const { status, stdout, stderr, error } = spawnSync(join(programs, name), args, options);
  return status === 0 ? undefined : `${name} failed: ${error?.message ?? stdout + stderr}`;
}
