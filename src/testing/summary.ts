import { printable } from '../text/printable.js';
import type { ScenarioResult } from './results.js';

const indent = (text: string, depth: number): string => text.replace(/^/gm, '  '.repeat(depth));

/** The run as its owner would read it: each feature, its rules, and how their examples went. */
export function describeRun(results: readonly ScenarioResult[], problems: readonly string[]): string {
  const lines: string[] = [];
  let previous: ScenarioResult | undefined;
  for (const result of results) {
    const { file, feature, rule, name, failure } = result;
    const isNewFile = file !== previous?.file;
    if (isNewFile) lines.push(...(previous ? [''] : []), `${feature} (${file})`);
    if (rule !== undefined && (isNewFile || rule !== previous?.rule)) lines.push(indent(rule, 1));
    const depth = rule === undefined ? 1 : 2;
    lines.push(indent(`${failure ? '✗' : '✓'} ${name}`, depth));
    if (failure) {
      const example = failure.line < result.line ? `, with the values on line ${result.line}` : '';
      const where = `${failure.step} (${file}:${failure.line}${example})`.trim();
      lines.push(indent(`${where}\n${failure.message}`, depth + 2));
    }
    previous = result;
  }
  const failed = results.filter(({ failure }) => failure).length;
  const passed = results.length - failed;
  lines.push(
    ...(previous ? [''] : []),
    ...problems,
    `${passed} ${passed === 1 ? 'scenario' : 'scenarios'} passed, ${failed} failed`,
  );
  return `${printable(lines.join('\n'))}\n`;
}
