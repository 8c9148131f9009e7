import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { howToRaise, type Limits } from '../core/limits.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';

// Node has zstd from 22.15.
const { zstdDecompress } = zlib as { readonly zstdDecompress?: typeof zlib.gunzip };
const DECODERS = new Map([
  ['gzip', zlib.gunzip],
  ['deflate', zlib.inflate],
  ['br', zlib.brotliDecompress],
  ['zstd', zstdDecompress],
]);

/** A body without its `content-encoding`. Unpacking stops at the size limit. */
export async function decompressed(
  body: Uint8Array,
  contentEncoding: string | undefined,
  { body_bytes }: Limits,
): Promise<Outcome<Uint8Array>> {
  const encoding = contentEncoding?.trim().toLowerCase() || 'identity';
  if (encoding === 'identity') return accept(body);
  const decode = DECODERS.get(encoding);
  if (!decode) {
    const message = `The content-encoding "${encoding.slice(0, 100)}" cannot be read. Use gzip, deflate, br or none; zstd needs Holdpoint to run on Node 22.15 or later.`;
    return refuse('invalid_request', message);
  }
  try {
    return accept(
      await promisify<Uint8Array, zlib.ZlibOptions, Buffer>(decode)(body, { maxOutputLength: body_bytes }),
    );
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
      ? refuse('too_large', `The body exceeds ${body_bytes} bytes when unpacked. ${howToRaise('body_bytes')}`)
      : refuse(
          'invalid_request',
          `The body is not valid ${encoding}, which its content-encoding says it is.`,
        );
  }
}
