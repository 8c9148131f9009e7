import { createRequire } from 'node:module';
import type * as Tokenizer from 'gpt-tokenizer/encoding/o200k_base';
import type { RequestLength } from '../core/routing/capabilities.js';

// Merging bytes takes quadratic time in a long unbroken run, so text is counted in slices.
const SLICE_CHARACTERS = 4000;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

let tokenizer: typeof Tokenizer | undefined;

function countTokens(texts: readonly string[], limit: number): number {
  // The vocabulary is slow to load, and most requests are never close enough to a window to need it.
  tokenizer ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as typeof Tokenizer;
  let tokens = 0;
  for (const text of texts) {
    for (let start = 0; start < text.length && tokens <= limit;) {
      const slice = text.slice(start, start + SLICE_CHARACTERS);
      const space = slice.length === SLICE_CHARACTERS ? slice.lastIndexOf(' ') : -1;
      const piece = space > 0 ? slice.slice(0, space) : slice;
      tokens += tokenizer.countTokens(piece, AS_PLAIN_TEXT);
      start += piece.length;
    }
  }
  return tokens;
}

/** The length of `texts` plus `extraTokens`. No token is shorter than a byte, which gives the cheap bound. */
export class TextLength implements RequestLength {
  readonly at_most: number;
  readonly #texts: readonly string[];
  readonly #extraTokens: number;
  #limit = -1;
  #tokens = 0;

  constructor(texts: readonly string[], extraTokens: number) {
    this.at_most = texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), extraTokens);
    this.#texts = texts;
    this.#extraTokens = extraTokens;
  }

  get counted(): number | undefined {
    return this.#limit < 0 ? undefined : this.#tokens;
  }

  count(limit: number): number {
    const stoppedEarly = this.#tokens > this.#limit;
    if (stoppedEarly && this.#tokens <= limit) {
      this.#limit = limit;
      this.#tokens = this.#extraTokens + countTokens(this.#texts, limit - this.#extraTokens);
    }
    return this.#tokens;
  }
}
