import { createHash } from 'node:crypto';
import type { RequestLength } from '../core/routing/capabilities.js';
import { countHere, countOnThread } from './tokenizer.js';

// Text is counted in batches of about this size: requests then take turns, and a count can stop early.
const BATCH_CHARACTERS = 4000;
const MOST_REMEMBERED = 50_000;

/** The counts of the latest batches by their hashes, oldest first. A conversation sends all of its past with each turn. */
const remembered = new Map<string, number>();

/** Makes an entry the latest of a map that keeps only the `most` latest. */
export function remember<T>(latest: Map<string, T>, key: string, value: T, most: number): void {
  latest.delete(key);
  latest.set(key, value);
  if (latest.size > most) latest.delete(latest.keys().next().value ?? '');
}

/** Cuts before a space where there is one, since a token seldom spans that place. */
function* slicesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const slice = text.slice(start, start + BATCH_CHARACTERS);
    const space = slice.length === BATCH_CHARACTERS ? slice.lastIndexOf(' ') : -1;
    const piece = space > 0 ? slice.slice(0, space) : slice;
    yield piece;
    start += piece.length;
  }
}

function* batchesOf(texts: readonly string[]): Generator<string[]> {
  let [batch, size]: [string[], number] = [[], 0];
  for (const text of texts) {
    for (const slice of slicesOf(text)) {
      batch.push(slice);
      // A long slice ends its batch wherever that began, so an edit early in a history moves only the batches near it.
      if ((size += slice.length) < BATCH_CHARACTERS / 2) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}

const hashOf = (batch: readonly string[]): string =>
  createHash('sha256')
    .update(`${batch.map(({ length }) => length).join()}:${batch.join('')}`, 'utf16le')
    .digest('base64');

/**
 * The length of `texts` plus `extraTokens`. No token is shorter than a byte, which gives the cheap bound.
 * Give a history oldest first, so that a new turn leaves the earlier batches as they were.
 */
export class TextLength implements RequestLength {
  readonly at_most: number;
  readonly #texts: readonly string[];
  readonly #extraTokens: number;
  #tokens: number | undefined;
  #isWhole = false;

  constructor(texts: readonly string[], extraTokens: number) {
    this.at_most = texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), extraTokens);
    this.#texts = texts;
    this.#extraTokens = extraTokens;
  }

  get counted(): number | undefined {
    return this.#tokens;
  }

  isCounted(limit: number): boolean {
    return this.#isWhole || (this.#tokens ?? -1) > limit;
  }

  count(limit: number): number {
    const tally = this.#tally(limit);
    let step = tally.next();
    while (!step.done) step = tally.next(countHere(step.value));
    return step.value;
  }

  async countAside(limit: number): Promise<number> {
    const tally = this.#tally(limit);
    let step = tally.next();
    while (!step.done) step = tally.next(await countOnThread(step.value));
    return step.value;
  }

  /** Adds up the batches until they pass `limit`. It yields each that is not remembered, and is given its count. */
  *#tally(limit: number): Generator<string[], number, number> {
    if (this.isCounted(limit)) return this.#tokens ?? 0;
    let tokens = this.#extraTokens;
    for (const batch of batchesOf(this.#texts)) {
      if (tokens > limit) return (this.#tokens = tokens);
      const hash = hashOf(batch);
      const count = remembered.get(hash) ?? (yield batch);
      remember(remembered, hash, count, MOST_REMEMBERED);
      tokens += count;
    }
    this.#isWhole = true;
    return (this.#tokens = tokens);
  }
}
