import { formatPath, type Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';

/** `tighter` is proven to let nothing new through. `other` goes both ways, neither way, or cannot be decided. */
export const DIRECTIONS = ['looser', 'other', 'tighter'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface PolicyChange {
  readonly path: string;
  readonly direction: Direction;
  readonly sentence: string;
  /** An input that the two policies decide differently, as a sentence. */
  readonly example?: string;
}

/** One of the two policies that are compared. */
export interface PolicyVersion {
  readonly policy: Policy;
  /** The policy as plain data, with its defaults, shorthand and catalogs resolved. */
  readonly meaning: unknown;
}

export type Side = 'before' | 'after';
export const SIDES: readonly Side[] = ['before', 'after'];

/** A place at which the two policies differ, and what each has there. */
export interface Difference extends Readonly<Record<Side, unknown>> {
  readonly at: Path;
  readonly versions: Readonly<Record<Side, PolicyVersion>>;
  readonly limits: Limits;
}

/** Says what a difference does: nothing, if the two values mean the same. */
export type Judge = (difference: Difference) => PolicyChange[];

export function changeAt(at: Path, direction: Direction, sentence: string, example?: string): PolicyChange {
  return { path: formatPath(at), direction, sentence, ...(example !== undefined && { example }) };
}

/** A value in a sentence. Text is always quoted as in JSON, by which Markdown output tells it from our words. */
export function shown(value: unknown): string {
  return typeof value === 'bigint' ? String(value) : JSON.stringify(value);
}

/** Fills each `{N}` with the name at that step of the path. */
export function naming(words: string, at: Path): string {
  return words.replace(/\{(\d)\}/g, (_, step: string) => shown(at[Number(step)]));
}
