import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { link, mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { accept, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { syncFolder } from '../files.js';
import { codeOf, folderOf, listFolder } from './disk.js';
import { folded, isOutput, pathOf, quoted, refuseNames, type Segment, stemOf } from './domain/names.js';
import { awaitLease } from './lease.js';

export interface Receipt {
  readonly files: readonly string[];
  readonly bytes: number;
  readonly dropped: readonly string[];
}

/** One upload on its way into the journal. Nothing of it shows there before `publish`. */
export interface Upload {
  add(name: string, content: AsyncIterable<Uint8Array>): Promise<void>;
  /** Stores every file that is not empty, or none. */
  publish(segment: Segment): Promise<Outcome<Receipt>>;
  /** Removes whatever was not published. */
  discard(): Promise<void>;
}

const NO_LINKS = new Set(['EPERM', 'ENOTSUP', 'ENOSYS']);

async function digestOf(path: string): Promise<string> {
  const digest = createHash('sha256');
  for await (const chunk of createReadStream(path)) digest.update(chunk as Buffer);
  return digest.digest('hex');
}

async function sameContent(one: string, other: string): Promise<boolean> {
  const [first, second] = await Promise.all([stat(one), stat(other)]);
  return second.isFile() && first.size === second.size && (await digestOf(one)) === (await digestOf(other));
}

const conflict = (fact: string): Refused =>
  refuse('conflict', `${fact} Nothing was stored. Use another name or another segment.`);

/** A link, unlike a rename, fails rather than replace a file. On a disk without links, only the lease prevents that. */
function place(from: string, to: string): Promise<void> {
  return link(from, to).catch((error: unknown) => {
    if (!NO_LINKS.has(codeOf(error))) throw error;
    return rename(from, to);
  });
}

async function placeEach(staging: string, folder: string, names: readonly string[]): Promise<void> {
  const placed: string[] = [];
  try {
    for (const name of names) {
      await place(join(staging, name), join(folder, name));
      placed.push(name);
    }
    await syncFolder(folder);
  } catch (error) {
    await Promise.all(placed.map((name) => rm(join(folder, name), { force: true })));
    throw error;
  }
}

/** A new segment appears whole, by one rename. False if its folder is there already. */
async function placeWhole(staging: string, folder: string): Promise<boolean> {
  if (await stat(folder).catch(() => undefined)) return false;
  await syncFolder(staging);
  await mkdir(dirname(folder), { recursive: true });
  await rename(staging, folder);
  // The folders of the key, the day and the chronicle may all be new.
  for (let above = folder, level = 0; level < 4; level++) await syncFolder((above = dirname(above)));
  return true;
}

/** Moves staged files into a segment's folder, all or none. The caller holds the segment's lease. */
export async function publishFiles(
  staging: string,
  folder: string,
  names: readonly string[],
): Promise<Refused | undefined> {
  if (await placeWhole(staging, folder)) return undefined;
  const present = (await listFolder(folder)).map(({ name }) => name);
  const fresh: string[] = [];
  for (const name of names) {
    if (present.includes(name)) {
      if (await sameContent(join(staging, name), join(folder, name))) continue;
      return conflict(`The segment has a ${quoted(name)} already, with different content.`);
    }
    const twins = present.filter((other) => folded(stemOf(other)) === folded(stemOf(name)));
    const twin = twins.find((other) => !isOutput(other)) ?? twins[0];
    if (twin) return conflict(`${quoted(name)} shares its stem with the segment's ${quoted(twin)}.`);
    fresh.push(name);
  }
  await placeEach(staging, folder, fresh);
  return undefined;
}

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
