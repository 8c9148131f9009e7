import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort } from '../../scripts/postgres/cluster.js';
import { serverUser } from '../../scripts/postgres/programs.js';
import { newPostgresLocation, schemaOf, sql, WITHOUT_POSTGRES } from './postgres.js';
import { scratchFolder } from './scratch.js';

const program = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

export const WITHOUT_PGBOUNCER =
  WITHOUT_POSTGRES || (!program && 'needs PgBouncer: install it, as with "apt-get install pgbouncer"');

/** A real PgBouncer with its default settings, in front of a new schema. `direct` reaches that schema without it. */
export async function startPgBouncer(mode: 'session' | 'transaction', serverConnections: number) {
  const direct = await newPostgresLocation();
  // A role finds the schema of its own name, and PgBouncer would not pass a search_path on.
  const name = schemaOf(direct);
  await sql(direct, `CREATE ROLE ${name} LOGIN PASSWORD 'secret'; ALTER SCHEMA ${name} OWNER TO ${name}`);
  const server = new URL(direct);
  const folder = scratchFolder();
  const user = serverUser();
  if (user) chownSync(folder, user.uid, user.gid);
  writeFileSync(join(folder, 'users'), `"${name}" "secret"\n`);

  // Another program may take the port between our look and the start.
  for (let tries = 1; ; tries++) {
    const port = await freePort();
    const settings = [
      '[databases]',
      `agents = host=${server.hostname} port=${server.port || 5432} dbname=${server.pathname.slice(1)}`,
      '[pgbouncer]',
      ...['listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir ='],
      ...['auth_type = scram-sha-256', 'auth_file = users'],
      ...[`pool_mode = ${mode}`, `default_pool_size = ${serverConnections}`],
      // So that a connection's next transaction does reach another session.
      'server_round_robin = 1',
    ];
    writeFileSync(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
    const child = spawn(program, ['pgbouncer.ini'], {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'pipe'],
      ...user,
    });
    const ended = once(child, 'close');
    const log: string[] = [];
    const up = new Promise((resolve) =>
      createInterface({ input: child.stderr }).on('line', (line) => {
        log.push(line);
        if (line.includes('process up')) resolve(true);
      }),
    );
    if (await Promise.race([up, ended.then(() => false)])) {
      const location = `postgres://${name}:secret@127.0.0.1:${port}/agents`;
      return { location, direct, close: () => (child.kill('SIGKILL'), ended) };
    }
    if (tries === 3) throw new Error(`PgBouncer did not start:\n${log.join('\n')}`);
  }
}
