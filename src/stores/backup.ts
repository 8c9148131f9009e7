import { link, lstat, mkdir, mkdtemp, open, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { isPostgresUrl, isUrl, storeExists } from './open.js';

export interface BackupResult {
  readonly file: string;
  readonly bytes: number;
}

const taken = (file: string): Outcome<never> =>
  refuse('invalid_request', `${file} exists, and was left as it is. Give the backup another name.`);

async function flush(path: string, flags: 'r' | 'r+'): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

async function writeSnapshot(from: string, file: string, signal?: AbortSignal): Promise<void> {
  await writeFile(file, '', { mode: 0o600 });
  if (isPostgresUrl(from))
    await (await import('./postgres/snapshot.js')).snapshotPostgres(from, file, signal);
  else await (await import('./sqlite/snapshot.js')).snapshotSqlite(resolve(from), file);
}

/**
 * Writes one moment of a store, which may be in use, to a new SQLite file. The store is only read, and is not migrated.
 * The file system's errors are thrown as they are.
 */
export async function backUpStore(
  from: string,
  to: string,
  signal?: AbortSignal,
): Promise<Outcome<BackupResult>> {
  if (to === 'memory' || isUrl(to))
    return refuse(
      'invalid_request',
      'A backup is a file, so give a path. To fill another store, use "store copy".',
    );
  if (from === 'memory' || !(await storeExists(from)))
    return refuse('invalid_request', 'There is no store to back up. Check its location.');
  const file = resolve(to);
  // SQLite would play a log that another database left under this name into the backup.
  for (const name of [file, `${file}-wal`, `${file}-journal`])
    if (await lstat(name).catch(() => undefined)) return taken(name);

  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(dirname(file), '.holdpoint-partial-'));
  try {
    const draft = join(folder, 'backup.db');
    await writeSnapshot(from, draft, signal);
    await flush(draft, 'r+');
    signal?.throwIfAborted();
    // Unlike a rename, a link fails if the name has been taken meanwhile.
    await link(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return taken(file);
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  // Windows cannot open a folder.
  if (process.platform !== 'win32') await flush(dirname(file), 'r');
  return accept({ file, bytes: (await stat(file)).size });
}
