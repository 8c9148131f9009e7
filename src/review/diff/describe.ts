import { visible } from '../../text/printable.js';
import { counted } from '../../testing/words.js';
import { DIRECTIONS } from '../../policy/key-facts.js';
import { shown } from '../trials/samples.js';
import type { PolicyChange } from './change.js';
import type { ScenarioChange, ScenarioComparison } from './scenarios.js';

export interface PolicyDiff {
  readonly changes: readonly PolicyChange[];
  /** Absent when there are no features. */
  readonly scenarios?: ScenarioComparison;
}

const oneVisibleLine = (text: string): string => visible(text).replaceAll('\n', '\\n');

function tally(changes: readonly PolicyChange[]): string {
  if (changes.length === 0) return 'The two policies mean the same.';
  const counts = DIRECTIONS.flatMap((wanted) => {
    const { length } = changes.filter(({ direction }) => direction === wanted);
    return length > 0 ? `${length} ${wanted}` : [];
  });
  return `${counted(changes.length, 'change')}: ${counts.join(', ')}.`;
}

function scenarioTally(scenarios?: ScenarioComparison): string {
  if (!scenarios) return 'No scenario was run, since there is no features folder.';
  const { changed, count, problems } = scenarios;
  const caveat = problems.length > 0 ? ' Some could not be run: "holdpoint test" says why.' : '';
  return `The result changes for ${changed.length} of ${counted(count, 'scenario')}.${caveat}`;
}

const fate = ({ after }: ScenarioChange): string => (after === 'passed' ? 'now passes' : 'now fails');

export function diffAsText({ changes, scenarios }: PolicyDiff): string[] {
  const indented = (text: string): string => ' '.repeat(9) + text;
  return [
    tally(changes),
    ...changes.flatMap(({ path, direction, sentence, example }) => [
      '',
      direction.padEnd(9) + path,
      indented(sentence),
      ...(example === undefined ? [] : [indented(example)]),
    ]),
    '',
    scenarioTally(scenarios),
    ...(scenarios?.changed ?? []).map((one) => `  ${fate(one)}: ${one.name} (${one.file}:${one.line})`),
  ].map(oneVisibleLine);
}

/** Inside a code span, nothing is markup, a link or a mention. Its fence is longer than any that it holds. */
function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + space + oneVisibleLine(text) + space + fence;
}

// All of a user's text in a sentence is a JSON string or an input's name. Amounts would be read as mathematics.
const NOT_OUR_WORDS = /(?:"(?:[^"\\]|\\.)*")+|\$\d+\.\d+|\b[a-z]+\.\w+/gs;

const prose = (sentence: string): string => sentence.replace(NOT_OUR_WORDS, code);

export function diffAsMarkdown({ changes, scenarios }: PolicyDiff): string[] {
  const items = changes.flatMap(({ path, direction, sentence, example }) => [
    `- **${direction.replace(/^./, (first) => first.toUpperCase())}** ${code(path)}: ${prose(sentence)}`,
    ...(example === undefined ? [] : [`  - ${prose(example)}`]),
  ]);
  const results = (scenarios?.changed ?? []).map(
    (one) => `- ${code(shown(one.name))} **${fate(one)}** (${code(`${one.file}:${one.line}`)})`,
  );
  const blocks = [
    ['### What this policy change does'],
    [tally(changes)],
    items,
    [scenarioTally(scenarios)],
    results,
  ];
  return blocks.flatMap((lines, index) => (index > 0 && lines.length > 0 ? ['', ...lines] : lines));
}
