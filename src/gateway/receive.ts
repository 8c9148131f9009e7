// Reads a request's body, within `body_bytes` and its share of `inflight_bytes`.
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { describeError } from '../core/errors.js';
import { howToRaise, type Limits } from '../core/limits.js';
import { accept, type Outcome, refuse, type Refused } from '../core/refusal.js';
import type { BodyShare } from './body-memory.js';
import type { HeaderMap } from './provider.js';

/** A body that is still to be read. */
export interface IncomingBody {
  readonly headers: HeaderMap;
  readonly body: AsyncIterable<Uint8Array> | readonly Uint8Array[];
}

// Node has zstd from 22.15.
const { createZstdDecompress } = zlib as { readonly createZstdDecompress?: () => Transform };
const DECODERS = new Map<string, (() => Transform) | undefined>([
  ['gzip', zlib.createGunzip],
  ['deflate', zlib.createInflate],
  ['br', zlib.createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

const tooLarge = (bytes: number, state = ''): Refused =>
  refuse('too_large', `The body exceeds ${bytes} bytes${state}. ${howToRaise('body_bytes')}`);

/** Joins `chunks`, for as long as `makeRoom` allows their size. */
async function collect(
  chunks: IncomingBody['body'],
  expected: number,
  makeRoom: (bytes: number) => Refused | Promise<Refused | undefined>,
): Promise<Outcome<Buffer>> {
  // Room for a stated length is taken before any of it is read, so that a body which waits costs nothing.
  let refused = await makeRoom(expected);
  if (refused) return refused;
  // Each chunk is copied as it comes, since a list of tiny ones would take far more than their bytes.
  let whole = Buffer.allocUnsafe(expected);
  let size = 0;
  for await (const chunk of chunks) {
    const next = size + chunk.length;
    if (next > expected && (refused = await makeRoom(next))) return refused;
    if (next > whole.length) whole = Buffer.concat([whole], Math.max(next, 2 * size));
    whole.set(chunk, size);
    size = next;
  }
  return accept(whole.subarray(0, size));
}

/** The whole body, without its `content-encoding`. Reading and unpacking both stop at a limit. */
export async function receive(
  { headers, body }: IncomingBody,
  share: Pick<BodyShare, 'growTo'>,
  { body_bytes }: Limits,
): Promise<Outcome<Buffer>> {
  const roomFor = (state?: string) => (bytes: number) =>
    bytes > body_bytes ? tooLarge(body_bytes, state) : share.growTo(bytes);
  const stated = /^\d+$/.test(headers['content-length'] ?? '') ? Number(headers['content-length']) : 0;
  const sent = await collect(body, stated, roomFor()).catch((error: unknown) =>
    refuse('invalid_request', `The body did not arrive whole: ${describeError(error)}`),
  );
  const encoding = headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (!sent.ok || encoding === 'identity') return sent;

  const decoder = DECODERS.get(encoding)?.();
  if (!decoder) {
    const message = `The content-encoding "${encoding.slice(0, 100)}" cannot be read. Use gzip, deflate, br or none; zstd needs Holdpoint to run on Node 22.15 or later.`;
    return refuse('invalid_request', message);
  }
  return collect(decoder.end(sent.value), 0, roomFor(' when unpacked')).catch(() =>
    refuse('invalid_request', `The body is not valid ${encoding}, which its content-encoding says it is.`),
  );
}
