import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathOf, refuseNames } from '../core/media/names.js';
import type { Upload } from '../engine/media/upload.js';
import { accept, refuse } from '../core/refusal.js';
import type { Context } from '../engine/context.js';
import { folderOf } from './disk.js';
import { awaitLease } from './lease.js';
import { publishFiles } from './publish.js';

const STAGING = '.incoming-';
// Far longer than any request may last.
const ABANDONED_MILLISECONDS = 3_600_000;

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** Clears what a killed server left behind. */
async function sweepStaging(journal: string): Promise<void> {
  for (const name of await readdir(journal)) {
    if (!name.startsWith(STAGING)) continue;
    const found = await stat(join(journal, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_MILLISECONDS) await remove(join(journal, name));
  }
}

async function store(path: string, content: AsyncIterable<Uint8Array>): Promise<number> {
  const handle = await open(path, 'wx');
  try {
    await writeFile(handle, content);
    await handle.sync();
    return (await handle.stat()).size;
  } finally {
    await handle.close();
  }
}

/** Stages an upload on the journal's own disk, so that publishing it copies nothing. */
export async function openUpload(context: Context): Promise<Upload> {
  const { journal } = context.policy.media;
  const staging = join(journal, STAGING + randomUUID());
  await mkdir(staging, { recursive: true });
  await sweepStaging(journal).catch(() => undefined);
  const staged: { name: string; path: string; bytes: number }[] = [];

  return {
    async add(name, content) {
      // The sender's name touches no disk until it has been checked.
      const file = { name, path: join(staging, `.${staged.length}`), bytes: 0 };
      staged.push(file);
      file.bytes = await store(file.path, content);
    },
    async publish(segment) {
      const kept = staged.filter(({ bytes }) => bytes > 0);
      const files = kept.map(({ name }) => name);
      if (files.length === 0)
        return refuse('invalid_request', 'The upload has no file with any content. Send some as "files".');
      const badName = refuseNames(files);
      if (badName) return badName;
      for (const { name, path, bytes } of staged)
        await (bytes > 0 ? rename(path, join(staging, name)) : rm(path));

      const lease = await awaitLease(context, pathOf(segment));
      const refused = await publishFiles(staging, folderOf(journal, segment), files).finally(() =>
        lease.release(),
      );
      const dropped = staged.filter(({ bytes }) => bytes === 0).map(({ name }) => name);
      return refused ?? accept({ files, bytes: kept.reduce((sum, { bytes }) => sum + bytes, 0), dropped });
    },
    discard: () => remove(staging),
  };
}
