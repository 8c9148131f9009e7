import { type FileHandle, open } from 'node:fs/promises';
import { bytesAt } from '../../files.js';
import type { Recording } from './probe.js';
import type { ProgramExit } from './program.js';

// Uneven timestamps upset the raw output, and say nothing of the input's health.
const HARMLESS = /non monotonically increasing dts|Last message repeated|^\s*$/;
// These have no gaps in time, so the samples must add up to the length in the header.
const GAPLESS = new Set(['mp3', 'flac', 'aiff']);
// An mp3's declared length includes its encoder's padding.
const PADDING_SECONDS = 0.3;

/** ffmpeg exits 0 on most damage, so its log is read too. */
export function reportedDamage({ succeeded, log }: ProgramExit): boolean {
  // The last line may have been cut in two where the log was capped.
  const lines = log.split('\n').slice(0, -1);
  return !succeeded || lines.some((line) => !HARMLESS.test(line));
}

export function shorterThanDeclared(
  { format, seconds, lengthDeclared }: Recording,
  decoded: number,
): boolean {
  return GAPLESS.has(format) && lengthDeclared && decoded < (seconds ?? 0) - PADDING_SECONDS;
}

const OGG = { headerBytes: 27, largestPageBytes: 65_307, endOfStream: 4 };
// Some writers fill up the last block of a file.
const PADDING_BYTES = 4096;
const MOST_CHUNKS = 1000;

/** A recorder that cannot go back to its header leaves a size of about 2 or 4 GiB there. */
function isPlaceholder(size: number): boolean {
  return size >= 0xffff_0000 || Math.abs(size - 0x8000_0000) <= 0x2_0000;
}

/** A recorder that was killed between updates of its header leaves sound beyond the declared end. */
async function soundFollows(handle: FileHandle, at: number, fileSize: number): Promise<boolean> {
  if (fileSize - at < PADDING_BYTES) return false;
  const next = await bytesAt(handle, at, 8);
  const name = next.toString('latin1', 0, 4);
  return !name.startsWith('ID3') && !(/^[\w ]{4}$/.test(name) && at + 8 + next.readUInt32LE(4) <= fileSize);
}

async function wavIsCut(handle: FileHandle, fileSize: number): Promise<boolean> {
  // The big-endian and 64-bit variants keep their sizes differently.
  const start = await bytesAt(handle, 0, 36);
  const variant = start.toString('latin1', 0, 4);
  if (variant === 'RF64') return start.length === 36 && start.readBigUInt64LE(28) > fileSize;
  if (variant !== 'RIFF') return false;
  for (let [at, chunks] = [12, 0]; at + 8 <= fileSize && chunks < MOST_CHUNKS; chunks++) {
    const header = await bytesAt(handle, at, 8);
    const size = header.readUInt32LE(4);
    if (header.toString('latin1', 0, 4) === 'data') {
      const end = at + 8 + size;
      return (
        size > 0 &&
        !isPlaceholder(size) &&
        (end > fileSize || (await soundFollows(handle, end + (size % 2), fileSize)))
      );
    }
    at += 8 + size + (size % 2);
  }
  return false;
}

async function cafIsCut(handle: FileHandle, fileSize: number): Promise<boolean> {
  for (let [at, chunks] = [8, 0]; at + 12 <= fileSize && chunks < MOST_CHUNKS; chunks++) {
    // A live recording declares a size of -1.
    const size = Number((await bytesAt(handle, at, 12)).readBigInt64BE(4));
    if (size < 0) return false;
    at += 12 + size;
    if (at > fileSize) return true;
  }
  return false;
}

async function aviIsCut(handle: FileHandle, fileSize: number): Promise<boolean> {
  const size = (await bytesAt(handle, 0, 8)).readUInt32LE(4);
  return !isPlaceholder(size) && size > fileSize;
}

/** A whole Ogg file ends in a complete page that is marked as the last. */
async function oggIsCut(handle: FileHandle, fileSize: number): Promise<boolean> {
  const tail = await bytesAt(handle, Math.max(0, fileSize - OGG.largestPageBytes), OGG.largestPageBytes);
  const start = tail.lastIndexOf('OggS\0');
  const table = start + OGG.headerBytes;
  if (start < 0 || table > tail.length) return true;
  const segments = tail.readUInt8(table - 1);
  const end = tail.subarray(table, table + segments).reduce((sum, size) => sum + size, table + segments);
  return end > tail.length || !(tail.readUInt8(start + 5) & OGG.endOfStream);
}

const END_CHECKS: Partial<Record<string, typeof wavIsCut>> = {
  wav: wavIsCut,
  caf: cafIsCut,
  avi: aviIsCut,
  ogg: oggIsCut,
};

/** Detects truncation in containers for which ffmpeg reports none. */
export async function lacksItsEnd({ file, format }: Recording): Promise<boolean> {
  const isCut = END_CHECKS[format];
  if (!isCut) return false;
  const handle = await open(file);
  try {
    return await isCut(handle, (await handle.stat()).size);
  } finally {
    await handle.close();
  }
}
