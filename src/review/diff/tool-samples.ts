import type { JsonObject } from '../../core/json.js';
import type { Labels } from '../../core/labels.js';
import type { ToolRule } from '../../core/tools/rules.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import { type Circumstances, FIRST_CALL } from '../../core/tools/weigh.js';
import { shown } from './change.js';
import { boundariesOf, type SampleSpace, valuesAround } from './conditions.js';
import { fieldsIn, type Sample, withInputs } from './search.js';

// Besides what conditions read, a sample of a tool call has these two.
const AFTER = 'the earlier tool';
const COUNT = 'the earlier calls';

/** A name for each pattern. Its stars become a letter that no pattern has, so only a wider pattern matches it too. */
export function namesLike(patterns: readonly string[]): string[] {
  const used = patterns.join().toLowerCase();
  const letter = ['x', 'z', 'q', 'j', '9'].find((one) => !used.includes(one)) ?? '\u00a7';
  const names = patterns.map((pattern) => pattern.replaceAll('*', letter));
  // An ask or a deny also takes these spellings, and an allow does not.
  const respelled = names.flatMap((name) => [
    `mcp__${letter}__${name}`,
    name.toUpperCase(),
    name.toLowerCase(),
  ]);
  return [...new Set([...names, ...respelled])];
}

const MONDAY = Date.parse('2026-03-02T00:00:00Z');
const HOURS_OF_A_WEEK = Array.from({ length: 7 * 24 }, (_, hour) =>
  new Date(MONDAY + hour * 3_600_000).toJSON(),
);

/** The values at which these rules may change their answer, for all that they read but the tool's name. */
export function toolValues(rules: readonly ToolRule[], labels: readonly string[]): SampleSpace {
  const fields = rules.flatMap(({ args }) => args);
  const types = new Map<string, string>([
    ...fields.map(({ name, type }) => [`args.${name}`, type] as const),
    ...labels.map((name) => [`labels.${name}`, 'string'] as const),
    ['key', 'string'],
    ['now', 'time'],
  ]);
  const found = boundariesOf(
    rules.map(({ when }) => when?.source),
    types,
  );
  const values = new Map(found.values);
  const add = (name: string, more: readonly unknown[]): unknown =>
    values.set(name, [...new Set([...(values.get(name) ?? []), ...more])]);
  if (values.has('now')) values.set('now', HOURS_OF_A_WEEK);
  const commands = rules.flatMap(({ runs = [] }) => runs.map((words) => words.join(' ')));
  if (commands.length > 0) add('args.command', [...commands, 'true', undefined]);
  for (const { name, type } of fields) {
    const usual = values.has(`args.${name}`) ? [] : valuesAround(type, []).slice(0, 1);
    // A call with an argument that is missing or mistyped is refused.
    add(`args.${name}`, [...usual, undefined, type === 'list' ? {} : []]);
  }
  const earlier = rules.flatMap(({ after = [] }) => after);
  if (earlier.length > 0) add(AFTER, [undefined, ...namesLike(earlier)]);
  for (const { more_than } of rules) if (more_than !== undefined) add(COUNT, [0, more_than]);
  const readsCommand = commands.length > 0 && fields.some(({ name }) => name === 'command' || name === 'cmd');
  return { values, complete: found.complete && !readsCommand };
}

const textIn = (sample: Sample, name: string): string | undefined => sample.get(name) as string | undefined;

export function callOf(sample: Sample): RequestedTool {
  return { name: textIn(sample, 'tool') ?? '', arguments: fieldsIn(sample, 'args') as JsonObject };
}

export function circumstancesOf(sample: Sample, confirmations: readonly string[] = []): Circumstances {
  const [calls, earlier, now] = [
    Number(sample.get(COUNT) ?? 0),
    textIn(sample, AFTER),
    textIn(sample, 'now'),
  ];
  const tools = [
    ...(earlier === undefined ? [] : [{ name: earlier, calls: 1 }]),
    ...(calls > 0 ? [{ name: callOf(sample).name, calls }] : []),
  ];
  return {
    ...FIRST_CALL,
    labels: fieldsIn(sample, 'labels') as Labels,
    key: textIn(sample, 'key') ?? '',
    now: now === undefined ? MONDAY : Date.parse(now),
    confirmations,
    history: { tools },
    countOf: () => calls,
  };
}

export function describeCall(sample: Sample): string {
  const call = withInputs(`A call of ${shown(sample.get('tool'))}`, sample, ['tool', AFTER, COUNT]);
  const [earlier, calls] = [textIn(sample, AFTER), Number(sample.get(COUNT) ?? 0)];
  const history = [earlier !== undefined && shown(earlier), calls > 0 && `${calls} like it`].filter(Boolean);
  return history.length > 0 ? `${call}, after ${history.join(' and ')},` : call;
}
