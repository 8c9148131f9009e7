import { closeSync, openSync, readSync } from 'node:fs';
import { describeError } from '../core/errors.js';
import { howToRaise, type Limits } from '../core/limits.js';
import { accept, type Outcome, type Refused, refuse } from '../core/refusal.js';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const SNIFFED_BYTES = 4096;
const CHUNK_BYTES = 256 * 1024;

const FOREIGN: readonly (readonly [signature: string, cause: string])[] = [
  ['fffe0000', 'is encoded as UTF-32'],
  ['0000feff', 'is encoded as UTF-32'],
  ['1f8b', 'is compressed with gzip'],
  ['504b0304', 'is a zip archive or an office document'],
];

function encodingOf(head: Buffer): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  // With no mark, UTF-16 shows in its spaces and punctuation, each of which has one zero byte.
  const zerosAt = (parity: number): number =>
    head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (!head.includes(0)) return 'utf-8';
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) < head.length / 16) return 'utf-8';
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function describeDamage(bytes: Uint8Array, encoding: Encoding): string {
  if (encoding !== 'utf-8') return 'looks like UTF-16, but is cut short or is not text';
  const text = new TextDecoder().decode(bytes);
  const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
  return `is not UTF-8: line ${line} has a character in another encoding, such as Windows-1252`;
}

/** Reads UTF-8 or UTF-16, with or without a byte-order mark. Any other encoding would be a guess. */
export function decodeText(bytes: Uint8Array, name: string): Outcome<string> {
  const unreadable = (cause: string): Refused =>
    refuse('invalid_request', `${name} ${cause}. Save it as UTF-8 text.`);
  const head = Buffer.from(bytes.subarray(0, SNIFFED_BYTES));
  const foreign = FOREIGN.find(([signature]) => head.toString('hex', 0, 4).startsWith(signature));
  if (foreign) return unreadable(foreign[1]);
  const encoding = encodingOf(head);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return unreadable(describeDamage(bytes, encoding));
  }
  return text.includes('\0') ? unreadable('holds zero bytes, so it is binary data or UTF-32') : accept(text);
}

export function refuseOversize(name: string, limit: keyof Limits, limits: Limits): Refused {
  return refuse(
    'too_large',
    `${name} is larger than the limit of ${limits[limit]} bytes. ${howToRaise(limit)}`,
  );
}

// A pipe has no size to ask for, so the only sure way to keep to a limit is to stop reading.
function readAtMost(path: string, most: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const chunks: Buffer[] = [];
    const scratch = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let total = 0; total < most;) {
      const count = readSync(descriptor, scratch, 0, Math.min(CHUNK_BYTES, most - total), null);
      if (count === 0) break;
      chunks.push(Buffer.from(scratch.subarray(0, count)));
      total += count;
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

function describeFailure(error: unknown): string {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
    case 'ENOTDIR':
      return 'does not exist. Check the path, or create the file.';
    case 'EISDIR':
      return 'is a folder. Name a file inside it.';
    case 'EACCES':
    case 'EPERM':
      return 'may not be read by this user. Change its permissions.';
    default:
      return `could not be read: ${describeError(error)}.`;
  }
}

export function readTextFile(path: string, limit: keyof Limits, limits: Limits): Outcome<string> {
  let bytes: Buffer;
  try {
    bytes = readAtMost(path, limits[limit] + 1);
  } catch (error) {
    return refuse('invalid_request', `${path} ${describeFailure(error)}`);
  }
  return bytes.length > limits[limit] ? refuseOversize(path, limit, limits) : decodeText(bytes, path);
}
