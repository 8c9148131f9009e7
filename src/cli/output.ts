import type { Writable } from 'node:stream';
import { printable } from '../text/printable.js';
import type { ProcessContext } from './cli.js';
import { cannotWrite } from './failure.js';
import type { Result } from './result.js';

// A reader such as `head` may close the pipe early, which must not change the exit status.
const READER_LEFT = new Set(['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED']);

/** Waits until the stream has taken the text. Control characters get JSON escapes, so JSON output stays valid. */
export function write(stream: Writable, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.write(printable(text), (error?: NodeJS.ErrnoException | null) => {
      if (error && !READER_LEFT.has(error.code ?? '')) reject(cannotWrite('The output', error));
      else resolve();
    });
  });
}

export function warn({ stderr }: ProcessContext, message: string): void {
  stderr.write(printable(`warning: ${message}\n`));
}

export async function print(
  { stdout, stderr }: ProcessContext,
  result: Result,
  json: boolean,
): Promise<void> {
  const { text, complaint } = result;
  if (json || !text) {
    if (result.json !== undefined) await write(stdout, `${JSON.stringify(result.json, null, 2)}\n`);
    return;
  }
  if (text.length > 0) await write(stdout, `${text.join('\n')}\n`);
  if (complaint !== undefined) await write(stderr, `${complaint}\n`);
}
