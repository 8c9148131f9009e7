import { printable } from '../text/printable.js';
import { type ScenarioResult, tally, type UntestedRule } from './results.js';
import { counted } from './words.js';

interface DescribedRun {
  readonly results: readonly ScenarioResult[];
  readonly problems: readonly string[];
  readonly untested: readonly UntestedRule[];
  /** Whether the policy names tools and declares none. */
  readonly hasUncheckedNames: boolean;
}

const UNCHECKED = ' (tool names are unchecked: list your tools in tools.declared)';

const indent = (text: string, depth: number): string => text.replace(/^/gm, '  '.repeat(depth));

/** The run as its owner would read it: each feature, its rules, and how their examples went. */
export function describeRun({ results, problems, untested, hasUncheckedNames }: DescribedRun): string {
  const lines: string[] = [];
  let previous: ScenarioResult | undefined;
  for (const result of results) {
    const { file, feature, rule, name, failure } = result;
    const isNewFile = file !== previous?.file;
    if (isNewFile) lines.push(...(previous ? [''] : []), `${feature} (${file})`);
    if (rule !== undefined && (isNewFile || rule !== previous?.rule)) lines.push(indent(rule, 1));
    const depth = rule === undefined ? 1 : 2;
    lines.push(indent(`${failure ? '✗' : result.skipped ? '-' : '✓'} ${name}`, depth));
    if (failure) {
      const example = failure.line < result.line ? `, with the values on line ${result.line}` : '';
      const where = `${failure.step} (${file}:${failure.line}${example})`.trim();
      lines.push(indent(`${where}\n${failure.message}`, depth + 2));
    }
    previous = result;
  }
  const { passed, failed, skipped } = tally(results);
  const counts = [
    `${passed} ${passed === 1 ? 'scenario' : 'scenarios'} passed`,
    `${failed} failed`,
    skipped > 0 && `${skipped} not run`,
    untested.length > 0 && `${counted(untested.length, 'rule')} untested`,
  ];
  lines.push(
    ...(previous ? [''] : []),
    ...problems,
    ...untested.map(({ name, file, line }) => `${file}:${line}: the rule "${name}" has no example.`),
    counts.filter(Boolean).join(', ') + (hasUncheckedNames ? UNCHECKED : ''),
  );
  return `${printable(lines.join('\n'))}\n`;
}
