import type { Outcome } from '../../core/refusal.js';
import type { Segment } from './domain/names.js';

export interface Receipt {
  readonly files: readonly string[];
  readonly bytes: number;
  readonly dropped: readonly string[];
}

/** One upload on its way into the journal. Nothing of it shows there before `publish`. */
export interface Upload {
  add(name: string, content: AsyncIterable<Uint8Array>): Promise<void>;
  /** Stores every file that is not empty, or none. */
  publish(segment: Segment): Promise<Outcome<Receipt>>;
  /** Removes whatever was not published. */
  discard(): Promise<void>;
}
