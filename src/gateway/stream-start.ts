import type { StreamReader } from './apis/api.js';

// The caller gets nothing meanwhile, so a provider that only keeps the connection alive is not waited for long.
const LONGEST_WAIT_MILLISECONDS = 1000;
// A fallback is worth a longer wait, within the ten seconds that a held stream may be silent.
const LONGEST_WAIT_WITH_FALLBACK_MILLISECONDS = 8000;
const MOST_BYTES = 1024 * 1024;

type StreamStart =
  /** The provider's error came before any of the reply. `text` is the stream up to and with it. */
  | { readonly failed: true; readonly text: string }
  | { readonly failed: false; readonly body: AsyncIterable<Uint8Array> };

/** Reads a stream until its reply begins, since until then the call can still go to a fallback. `body` has it all again. */
export async function readStreamStart(
  body: AsyncIterable<Uint8Array>,
  reader: StreamReader,
  hasFallback = false,
): Promise<StreamStart> {
  const chunks = body[Symbol.asyncIterator]();
  const seen: Uint8Array[] = [];
  let pending: Promise<IteratorResult<Uint8Array>> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const tooLong = new Promise<undefined>((resolve) => {
    const wait = hasFallback ? LONGEST_WAIT_WITH_FALLBACK_MILLISECONDS : LONGEST_WAIT_MILLISECONDS;
    timer = setTimeout(() => resolve(undefined), wait);
  });
  try {
    for (let text = '', size = 0; !reader.hasBegun() && size < MOST_BYTES;) {
      const next = await Promise.race([(pending = chunks.next()), tooLong]);
      if (!next) break;
      if (!next.done) {
        pending = undefined;
        seen.push(next.value);
        size += next.value.length;
      }
      for (const event of next.done ? reader.end() : reader.read(next.value)) text += event.text;
      if (reader.facts().errored) {
        await chunks.return?.();
        return { failed: true, text };
      }
      if (next.done) break;
    }
  } catch {
    // The relay meets the same fault, and reports it.
  } finally {
    clearTimeout(timer);
  }
  async function* again(): AsyncGenerator<Uint8Array> {
    try {
      yield* seen.splice(0);
      for (let next = await (pending ?? chunks.next()); !next.done; next = await chunks.next())
        yield next.value;
    } finally {
      // A read may still be waiting, and closing would wait behind it.
      chunks.return?.().catch(() => undefined);
    }
  }
  return { failed: false, body: again() };
}
