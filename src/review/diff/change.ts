import { formatPath, type Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';
import type { Direction } from '../../policy/key-facts.js';
import { shown } from '../trials/samples.js';
import type { Side } from '../trials/trial.js';

export interface PolicyChange {
  readonly path: string;
  readonly direction: Direction;
  readonly sentence: string;
  /** An input that the two policies decide differently, as a sentence. */
  readonly example?: string;
}

export interface WrittenPolicy {
  readonly policy: Policy;
  /** The plain data that it was made from. */
  readonly document: unknown;
}

/** A place at which the two policies differ, and what each has there. */
export interface Difference extends Readonly<Record<Side, unknown>> {
  readonly at: Path;
  readonly policies: Readonly<Record<Side, Policy>>;
  readonly limits: Limits;
}

/** Says what a difference does: nothing, if the two values mean the same. */
export type Judge = (difference: Difference) => PolicyChange[];

export function changeAt(at: Path, direction: Direction, sentence: string, example?: string): PolicyChange {
  return { path: formatPath(at), direction, sentence, ...(example !== undefined && { example }) };
}

/** Fills each `{N}` with the name at that step of the path. */
export function naming(words: string, at: Path): string {
  return words.replace(/\{(\d)\}/g, (_, step: string) => shown(at[Number(step)]));
}
