import { formatPath, type Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { positionFinder } from '../../policy/formats/syntax.js';
import { openSource, type PolicySource } from '../../policy/source.js';

export interface RulePlace {
  /** As in diagnostics: `gates.nightly.rules[1]`. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

export type PlaceFinder = (at: Path) => RulePlace;

export function placesIn(source: PolicySource, limits: Limits): PlaceFinder {
  const { locate, text } = openSource(source, limits);
  return (at) => ({ path: formatPath(at), ...positionFinder(text)(locate(at).key) });
}

export function inFileOrder(a: RulePlace, b: RulePlace): number {
  return a.line - b.line || a.column - b.column;
}
