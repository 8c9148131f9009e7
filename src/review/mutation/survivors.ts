import type { RulePlace } from '../coverage/coverage.js';
import { counted, oneLine } from '../../testing/words.js';
import type { UntriedKeys } from './keys.js';

/** A change to the policy that no scenario noticed. */
export interface Survivor extends RulePlace {
  readonly change: string;
  /** Gherkin to start from. */
  readonly scenario: string;
  /** Whether that scenario was seen to pass under the policy, and to fail under the change. */
  readonly proven: boolean;
}

export interface MutationResult {
  readonly tried: number;
  readonly survivors: readonly Survivor[];
  readonly untried: readonly UntriedKeys[];
}

export function describeSurvivors(file: string, { tried, survivors, untried }: MutationResult): string {
  const count = `${tried - survivors.length} of ${counted(tried, 'change')}`;
  const lines = [
    `Mutation: the scenarios noticed ${count} to the policy.${survivors.length > 0 ? ' These survived:' : ''}`,
  ];
  for (const [index, { line, column, path, change, scenario, proven }] of survivors.entries()) {
    if (survivors[index - 1]?.scenario !== scenario) lines.push('');
    lines.push(`  ${file}:${line}:${column}  ${path}: ${change}`);
    if (survivors[index + 1]?.scenario === scenario) continue;
    lines.push(
      `    # ${proven ? 'This scenario would notice:' : 'Start from this, and choose values that the rule stops:'}`,
      ...scenario.split('\n').map((text) => `    ${text}`),
    );
  }
  if (untried.length > 0)
    lines.push(
      '',
      'These keys were not tried:',
      ...untried.map(({ reason, keys }) => `  ${reason}: ${keys.join(', ')}`),
    );
  return `\n${lines.map(oneLine).join('\n')}\n`;
}
