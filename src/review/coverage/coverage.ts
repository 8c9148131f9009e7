import { formatPath, type Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { positionFinder } from '../../policy/formats/syntax.js';
import { openSource, type PolicySource } from '../../policy/source.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { counted, oneLine } from '../../testing/words.js';
import { clausesOf } from './clauses.js';

export interface RulePlace {
  /** As in diagnostics: `gates.nightly.rules[1]`. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

export type PlaceFinder = (at: Path) => RulePlace;

export function placesIn(source: PolicySource, limits: Limits): PlaceFinder {
  const { locate, text } = openSource(source, limits);
  const positionOf = positionFinder(text);
  return (at) => ({ path: formatPath(at), ...positionOf(locate(at).key) });
}

export function inFileOrder(a: RulePlace, b: RulePlace): number {
  return a.line - b.line || a.column - b.column || a.path.length - b.path.length;
}

export interface RuleCoverage extends RulePlace {
  /** Whether it refused, warned or chose in some scenario. */
  readonly covered: boolean;
  /** For a rule in a list, whose path is only an index: its code, its guard's name or its tool. */
  readonly name?: string;
}

export function coverageOf(
  base: ScenarioPolicy,
  placeOf: PlaceFinder,
  decided: ReadonlySet<string>,
): RuleCoverage[] {
  return clausesOf(base)
    .map(({ at, path, name }) => ({ ...placeOf(at), path, name, covered: decided.has(formatPath(at)) }))
    .sort(inFileOrder);
}

export function describeCoverage(file: string, coverage: readonly RuleCoverage[]): string {
  if (coverage.length === 0) return '\nCoverage: the policy has no rules.\n';
  const missed = coverage.filter(({ covered }) => !covered);
  const count = `${coverage.length - missed.length} of ${counted(coverage.length, 'rule')}`;
  const lines = [
    `Coverage: ${count} decided a scenario.${missed.length > 0 ? ' These never did:' : ''}`,
    ...missed.map(
      ({ line, column, path, name }) => `  ${file}:${line}:${column}  ${path}${name ? ` (${name})` : ''}`,
    ),
  ];
  return `\n${lines.map(oneLine).join('\n')}\n`;
}
