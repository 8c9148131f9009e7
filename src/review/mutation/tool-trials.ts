// Tool calls at which a rule's answer is likely to change, and the scenarios that make them.
import type { Json, JsonObject } from '../../core/json.js';
import type { Labels } from '../../core/labels.js';
import type { Policy } from '../../core/policy.js';
import type { ArgumentField } from '../../core/tools/arguments.js';
import { NO_HISTORY, remember } from '../../core/tools/history.js';
import type { ToolRule } from '../../core/tools/rules.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import { FIRST_CALL, type ToolVerdict, weighCall } from '../../core/tools/weigh.js';
import { ScenarioClock } from '../../testing/scenario.js';
import { type Literals, literalsIn } from './literals.js';
import { type DraftScenario, quoted } from './mutant.js';

/** One tool call, with all that leads up to it. */
export interface Trial {
  readonly call: RequestedTool;
  /** The calls that come first. */
  readonly before: readonly RequestedTool[];
  /** They are in another plan. */
  readonly elsewhere?: boolean;
  readonly labels?: Labels;
  readonly key?: string;
  readonly now?: number;
}

const START = new ScenarioClock().now();
const HOUR = 3_600_000;
const MOST_TRIALS = 2000;
const MOST_ACTED_OUT = 200;

export const exampleOf = (pattern: string): string => pattern.replaceAll('*', 'something');

function valuesFor({ type }: ArgumentField, { texts, numbers }: Literals): Json[] {
  const words = [...texts, 'other', ...texts.map((text) => `${text}/other`), '/other'];
  const near = [...numbers, 1].flatMap((number) => [number, number + 1, number - 1]);
  const close = numbers.flatMap((number) => [0.01, -0.01].map((step) => Number((number + step).toFixed(6))));
  const values = {
    bool: [false, true],
    int: near.map(Math.round),
    double: [...close, ...near],
    string: words,
    list: [[], ...[...words, ...near].map((item) => [item])],
    map: [{}],
  };
  return [...new Set<Json>(values[type])];
}

const PLAIN: Readonly<Record<ArgumentField['type'], Json>> = {
  bool: false,
  int: 1,
  double: 1,
  string: 'any',
  list: [],
  map: {},
};

/** A call with the arguments that every rule on its tool requires. */
export function callOf({ tools }: Policy, name: string, given: JsonObject = {}): RequestedTool {
  const required = tools
    .rulesFor({ name })
    .flatMap(({ args, runs }): [string, Json][] => [
      ...args.flatMap((field): [string, Json][] =>
        field.default === undefined ? [[field.name, PLAIN[field.type]]] : [],
      ),
      ...(runs ? [['command', 'true'] as [string, Json]] : []),
    ]);
  return { name, arguments: { ...Object.fromEntries(required), ...given } };
}

/** `other` is the text of a changed condition, whose numbers are worth trying too. */
export function trialsFor(policy: Policy, rule: ToolRule, other?: unknown): Trial[] {
  const source = rule.when?.source ?? '';
  const literals = literalsIn(source, other);
  const reads = (name: string): boolean => new RegExp(`\\b${name}\\b`).test(source);
  let trials: Trial[] = rule.tools.map((name) => ({ call: callOf(policy, exampleOf(name)), before: [] }));
  function vary<T>(values: readonly T[], change: (trial: Trial, value: T) => Partial<Trial>): void {
    trials = values
      .flatMap((value) => trials.map((trial) => ({ ...trial, ...change(trial, value) })))
      .slice(0, MOST_TRIALS);
  }
  function varyArgument(name: string, values: readonly Json[]): void {
    vary(values, ({ call }, value) => ({
      call: { ...call, arguments: { ...(call.arguments as JsonObject), [name]: value } },
    }));
  }

  for (const field of rule.args) if (reads(field.name)) varyArgument(field.name, valuesFor(field, literals));
  if (rule.runs) varyArgument('command', [...rule.runs.map((words) => words.join(' ')), 'other']);
  for (const label of policy.labels.filter(reads))
    vary([...literals.texts, 'other'], ({ labels }, value) => ({ labels: { ...labels, [label]: value } }));
  if (reads('key')) vary([...literals.texts, 'other'], (_, key) => ({ key }));
  if (reads('now')) {
    // Each day of a week at the same hour, and then at every other hour.
    const hours = Array.from({ length: 7 * 24 }, (_, index) => (index % 7) * 24 + Math.floor(index / 7));
    vary(hours, (_, hour) => ({ now: START + hour * HOUR }));
  }
  if (rule.after)
    vary([...rule.after.map((name) => [callOf(policy, exampleOf(name))]), []], (_, before) => ({ before }));
  const { more_than: most } = rule;
  if (most !== undefined && most <= MOST_ACTED_OUT) {
    vary([most, Math.max(0, most - 1)], ({ call, before }, times) => ({
      before: [...before, ...Array<RequestedTool>(times).fill(call)],
    }));
    if (rule.per) vary([false, true], (_, elsewhere) => ({ elsewhere }));
  }
  return trials;
}

/** What the rules say of a trial's call, once the calls before it were allowed. */
export function verdictOf({ tools, guardrails }: Policy, trial: Trial): ToolVerdict {
  const { call, before, elsewhere, labels = {}, key = 'scenario', now = START } = trial;
  const counted: string[] = [];
  const around = {
    ...FIRST_CALL,
    labels,
    key,
    now,
    confirmations: guardrails?.required_confirmations ?? [],
    countOf: (id: string) => counted.filter((each) => each === id).length,
  };
  let history = NO_HISTORY;
  for (const earlier of before) {
    counted.push(...weighCall(tools, earlier, { ...around, history }).counters);
    history = remember(history, earlier);
  }
  return weighCall(tools, call, elsewhere ? { ...around, root: 'another' } : { ...around, history });
}

function using({ name, arguments: given }: RequestedTool): string {
  const pairs = Object.entries(given as JsonObject).map(
    ([key, value]) =>
      `${key}: ${typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value, null, 1).replace(/\n */g, ' ')}`,
  );
  return `the tool ${quoted(name)}${pairs.length > 0 ? ` with ${quoted(pairs.join(', '))}` : ''}`;
}

function outcomeOf({ decision, approvers, rules: [rule] }: ToolVerdict): string {
  if (decision === 'deny') return `is denied by ${quoted(rule.replace(/^tools\.rules\./, ''))}`;
  if (decision === 'ask') return `waits for approval${approvers > 1 ? ` from ${approvers} operators` : ''}`;
  return decision === 'allow' ? 'is allowed' : 'is refused with "rule_error"';
}

/** The scenario that makes a trial, and expects what the policy says of it. */
export function draftOf(policy: Policy, trial: Trial): DraftScenario {
  const { call, before, elsewhere, labels = {}, key, now } = trial;
  return [
    ...Object.entries(labels).map(([name, value]) => `Given the label ${quoted(name)} is ${quoted(value)}`),
    ...(key === undefined ? [] : [`Given the agent's key is named ${quoted(key)}`]),
    ...(now === undefined ? [] : [`Given the time is "${new Date(now).toISOString().replace('.000', '')}"`]),
    ...before.map((earlier) => `Given the agent has used ${using(earlier)}`),
    ...(elsewhere ? ['Given the agent works on the plan "another"'] : []),
    `When the agent uses ${using(call)}`,
    `Then the tool call ${outcomeOf(verdictOf(policy, trial))}`,
  ];
}
