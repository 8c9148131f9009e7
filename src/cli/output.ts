import type { Writable } from 'node:stream';
import { printable } from '../text/printable.js';
import type { Surroundings } from './cli.js';
import { cannotWrite } from './failure.js';
import type { Result } from './result.js';

// A reader such as `head` may leave early, which changes nothing about the answer.
const READER_LEFT = new Set(['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED']);

/** Waits until the stream has taken the text. The escapes are JSON's, so a document keeps its meaning. */
export function write(stream: Writable, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.write(printable(text), (error?: NodeJS.ErrnoException | null) => {
      if (error && !READER_LEFT.has(error.code ?? '')) reject(cannotWrite('The output', error));
      else resolve();
    });
  });
}

export function warn({ stderr }: Surroundings, message: string): void {
  stderr.write(printable(`warning: ${message}\n`));
}

export async function print({ stdout, stderr }: Surroundings, result: Result, json: boolean): Promise<void> {
  const { text, complaint } = result;
  if (json || !text) {
    if (result.json !== undefined) await write(stdout, `${JSON.stringify(result.json, null, 2)}\n`);
    return;
  }
  if (text.length > 0) await write(stdout, `${text.join('\n')}\n`);
  if (complaint !== undefined) await write(stderr, `${complaint}\n`);
}
