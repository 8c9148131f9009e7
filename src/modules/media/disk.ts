import type { Dirent } from 'node:fs';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { syncFolder } from '../files.js';
import { pathOf, type Segment } from './domain/names.js';

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

const ifMissing =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (codeOf(error) === 'ENOENT') return fallback;
    throw error;
  };

export const chronicleOf = (journal: string): string => join(journal, 'chronicle');
export const folderOf = (journal: string, segment: Segment): string =>
  join(chronicleOf(journal), pathOf(segment));

/** What a folder holds, by name, without the working files that start with a dot. */
export async function listFolder(folder: string): Promise<Dirent[]> {
  const found = await readdir(folder, { withFileTypes: true }).catch(ifMissing<Dirent[]>([]));
  return found.filter(({ name }) => !name.startsWith('.')).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export const readTextIfExists = (path: string): Promise<string> =>
  readFile(path, 'utf8').catch(ifMissing(''));

export async function writeDurably(path: string, text: string, flag: 'w' | 'a'): Promise<void> {
  const handle = await open(path, flag);
  try {
    await handle.writeFile(text);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** The caller holds the file's lease, so the draft can have a fixed name, which the next run reuses. */
export async function replaceAtomically(path: string, text: string): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.draft`);
  try {
    await writeDurably(draft, text, 'w');
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await syncFolder(dirname(path));
}
