// The tokenizer, on this thread or on one of its own. Its vocabulary is slow to load, so each waits for its first use.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type * as Tokenizer from 'gpt-tokenizer/encoding/o200k_base';

const PACKAGE = 'gpt-tokenizer/encoding/o200k_base';
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

const sum = (counts: readonly number[]): number => counts.reduce((all, count) => all + count, 0);

let tokenizer: typeof Tokenizer | undefined;

export function countHere(texts: readonly string[]): number {
  const { countTokens } = (tokenizer ??= createRequire(import.meta.url)(PACKAGE) as typeof Tokenizer);
  return sum(texts.map((text) => countTokens(text, AS_PLAIN_TEXT)));
}

// It is text and not a file, so that it is the same in the source, the library and the bundled CLI.
// The tokenizer's cache is kept small, since one "word" in it may be thousands of letters long.
const PROGRAM = `
  const { parentPort, workerData: { path, options } } = require('node:worker_threads');
  const { countTokens, setMergeCacheSize } = require(path);
  setMergeCacheSize(2000);
  parentPort.on('message', (texts) => parentPort.postMessage(texts.map((text) => countTokens(text, options))));
`;

interface Thread {
  readonly worker: Worker;
  /** The thread answers in the order in which it was asked. */
  readonly asked: { resolve(counts: number[]): void; reject(error: unknown): void }[];
}

let thread: Thread | undefined;

function startThread(): Thread {
  const workerData = { path: createRequire(import.meta.url).resolve(PACKAGE), options: AS_PLAIN_TEXT };
  // The process's own flags may name loaders, which the thread does not need.
  const worker = new Worker(PROGRAM, { eval: true, workerData, execArgv: [], env: {} });
  const asked: Thread['asked'] = [];
  worker.on('message', (counts: number[]) => {
    asked.shift()?.resolve(counts);
    if (asked.length === 0) worker.unref();
  });
  function fail(error: unknown): void {
    if (thread?.worker === worker) thread = undefined;
    for (const each of asked.splice(0)) each.reject(error);
  }
  worker.on('error', fail).on('exit', () => fail(new Error("The tokenizer's thread stopped.")));
  return { worker, asked };
}

/** The same count as `countHere`, while this thread goes on with other work. */
export async function countOnThread(texts: readonly string[]): Promise<number> {
  const { worker, asked } = (thread ??= startThread());
  worker.ref();
  worker.postMessage(texts);
  return sum(await new Promise<number[]>((resolve, reject) => asked.push({ resolve, reject })));
}
