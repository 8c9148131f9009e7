import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { describeError } from '../../core/errors.js';
import { bytesAt, syncFolder } from '../files.js';
import type { Archive } from './steps.js';

/** The archive could not be written, so pruning has stopped short of removing what it lacks. */
export class ArchiveError extends Error {
  override readonly name = 'ArchiveError';
  readonly code = 'write_failed';
}

const LINE_STARTS = ['{"plan":', '{"kind":'];

async function append(path: string, text: string): Promise<void> {
  const made = await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const file = await open(path, 'a+', 0o600);
  try {
    const stats = await file.stat();
    const start = stats.isFile() ? String(await bytesAt(file, 0, 8)) : undefined;
    if (start === undefined || !LINE_STARTS.some((each) => each.startsWith(start)))
      throw new Error('it exists, and is not an archive');
    // A write that was cut short must not run into the next line.
    const isCut = stats.size > 0 && String(await bytesAt(file, stats.size - 1, 1)) !== '\n';
    const bytes = Buffer.from(isCut ? `\n${text}` : text);
    // One write, so that the lines of two processes do not mix.
    if ((await file.write(bytes)).bytesWritten < bytes.length)
      throw new Error('the disk took only part of a write');
    await file.sync();
    if (stats.size > 0) return;
  } finally {
    await file.close();
  }
  // A new name is kept by its folder, and a new folder's by the one above.
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    await syncFolder(folder);
    if (made === undefined || folder.length < made.length) return;
  }
}

/** Appends JSON Lines to the file at an absolute path, which it makes if need be. */
export function fileArchive(path: string): Archive {
  return async (lines) => {
    try {
      await append(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    } catch (cause) {
      throw new ArchiveError(
        `The archive ${path} cannot be written: ${describeError(cause)}. Nothing was removed that it lacks. Check its path, its permissions and its disk.`,
        { cause },
      );
    }
  };
}
