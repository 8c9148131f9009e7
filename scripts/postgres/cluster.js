import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chownSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPrograms, runProgram, serverUser } from './programs.js';

const KEEPER = join(import.meta.dirname, 'keeper.js');
const SETTINGS = `
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 200
fsync = off
`;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function create(cluster, password) {
  writeFileSync(join(cluster.folder, 'password'), password);
  const initdb = (...more) =>
    runProgram(cluster, 'initdb', [
      ...['--pgdata=data', '--username=holdpoint', '--pwfile=password', '--auth=scram-sha-256'],
      ...['--encoding=UTF8', '--locale=C', '--no-sync', ...more],
    ]);
  // A language's order of text, where the build has one, shows up SQL that forgets to order by bytes.
  const failure = initdb('--locale-provider=icu', '--icu-locale=en-US') && initdb();
  if (failure) throw new Error(failure);
  appendFileSync(join(cluster.folder, 'data', 'postgresql.conf'), SETTINGS);
}

async function start(cluster) {
  const log = join(cluster.folder, 'log');
  // Another program may take the port between our look and the server's start.
  for (let tries = 1; ; tries++) {
    const port = await freePort();
    const failure = runProgram(cluster, 'pg_ctl', ['start', '--pgdata=data', '-l', log, '-o', `-p ${port}`]);
    if (!failure) return port;
    if (tries === 3) throw new Error(failure + (existsSync(log) ? readFileSync(log, 'utf8') : ''));
  }
}

/**
 * Runs `work` with HOLDPOINT_TEST_POSTGRES naming a throwaway cluster. The variable is left as it is
 * when it is already set, or when PostgreSQL is not installed.
 */
export async function withPostgres(work) {
  const programs = findPrograms();
  if (process.env.HOLDPOINT_TEST_POSTGRES || !programs) return work();

  const user = serverUser();
  const cluster = { programs, user, folder: mkdtempSync(join(tmpdir(), 'holdpoint-postgres-')) };
  // Detached, so that the Ctrl-C which ends us leaves it to clean up.
  const keeper = spawn(process.execPath, [KEEPER, JSON.stringify(cluster)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const removed = once(keeper, 'exit');
  try {
    if (user) chownSync(cluster.folder, user.uid, user.gid);
    const password = randomBytes(16).toString('hex');
    create(cluster, password);
    const port = await start(cluster);
    process.env.HOLDPOINT_TEST_POSTGRES = `postgres://holdpoint:${password}@127.0.0.1:${port}/postgres`;
    return await work();
  } finally {
    delete process.env.HOLDPOINT_TEST_POSTGRES;
    keeper.stdin.end();
    await removed;
  }
}
