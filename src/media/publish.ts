import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { link, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { folded, isOutput, quoted, stemOf } from '../core/media/names.js';
import { type Refused, refuse } from '../core/refusal.js';
import { codeOf, listFolder, syncFolder } from './disk.js';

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
