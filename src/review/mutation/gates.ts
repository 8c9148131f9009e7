import type { Path } from '../../core/faults.js';
import type { Gate, GateRule, InputField, InputSection } from '../../core/gates/gate.js';
import { evaluateGate, type PreflightInputs } from '../../core/gates/preflight.js';
import type { Limits } from '../../core/limits.js';
import { failingRules } from '../coverage/failing-rules.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { valueAt } from '../../testing/value-at.js';
import { type Literals, literalsIn, nudged } from './literals.js';
import { type DraftScenario, editedPolicy, type Mutant, quoted, rows } from './mutant.js';

type Value = string | number | boolean;
type Input = InputField & { readonly section: InputSection };

/** A value for each input that a preflight needs. */
export type Choice = readonly (readonly [Input, Value])[];

const MOST_TRIED = 4096;

function valuesFor({ type }: Input, { texts, numbers }: Literals): Value[] {
  if (type === 'bool') return [false, true];
  if (type === 'string') return [...new Set([...texts, 'other', ''])];
  const near = [...numbers, 0].flatMap((number) => [number, number + 1, number - 1]);
  return [...new Set(type === 'int' ? near.map(Math.round) : near)];
}

function* combinations(
  [first, ...rest]: readonly Input[],
  literals: Literals,
): Generator<Choice, void, void> {
  if (!first) return yield [];
  for (const others of combinations(rest, literals))
    for (const value of valuesFor(first, literals)) yield [[first, value], ...others];
}

/** Inputs at which a rule's answer is likely to change. Only booleans are tried exhaustively. */
function choicesFor(
  gate: Gate,
  rule: GateRule,
  literals: Literals,
): { choices: Choice[]; exhaustive: boolean } {
  const reads = [...(rule.when?.reads ?? []), ...rule.require.reads];
  const inputs = (['settings', 'request'] as const).flatMap((section) =>
    [...gate[section].values()].map((field) => ({ ...field, section })),
  );
  const read = inputs.filter(({ section, name }) => reads.includes(`${section}.${name}`));
  const required = inputs
    .filter((input) => !read.includes(input) && input.default === undefined)
    .map((input) => [input, input.type === 'string' ? 'any' : input.type === 'bool' ? false : 0] as const);
  const choices: Choice[] = [];
  for (const choice of combinations(read, literals))
    if (choices.push([...choice, ...required]) > MOST_TRIED) return { choices, exhaustive: false };
  return { choices, exhaustive: read.every(({ type }) => type === 'bool') };
}

function inputsOf(choice: Choice): PreflightInputs {
  const of = (section: InputSection): object =>
    Object.fromEntries(
      choice.flatMap(([input, value]) => (input.section === section ? [[input.name, value]] : [])),
    );
  return { settings: of('settings'), request: of('request') };
}

interface Subject {
  readonly base: ScenarioPolicy;
  readonly at: Path;
  readonly gate: Gate;
  readonly index: number;
  readonly rule: GateRule;
  readonly limits: Limits;
}

const PARTS = ['when', 'require'];
const MOST_DRAFTED = 10;

const textsOf = ({ base, at }: Subject): unknown[] =>
  PARTS.map((part) => valueAt(base.source.document, [...at, part]));

const breaks = ({ gate, limits }: Subject, rule: GateRule, choice: Choice): boolean =>
  failingRules({ ...gate, rules: [rule] }, inputsOf(choice), limits).length > 0;

export function stepFor([{ section, name }, value]: readonly [
  { section: string; name: string },
  Value,
]): string {
  const typed = typeof value === 'string' ? quoted(value) : String(value).replace(/.*e.*\d/, '"$&"');
  return section === 'settings'
    ? `Given the setting "${name}" is ${typed}`
    : `Given the request sets "${name}" to ${typed}`;
}

/** Scenarios in which the rule refuses. They end with the plainest, or with `guess` if no choice breaks it. */
function refusing(
  { gate, rule, limits }: Subject,
  breaking: readonly Choice[],
  guess: Choice = [],
): Pick<Mutant, 'title' | 'drafts'> {
  const running = (choice: Choice): DraftScenario => [
    ...choice.map(stepFor),
    `When the ${quoted(gate.name)} preflight runs`,
  ];
  const byCode = (choice: Choice): DraftScenario => [
    ...running(choice),
    `Then the run is refused with ${quoted(rule.code)}`,
  ];
  // If two rules share a code, only the whole list of failures shows that one is gone.
  const byList = (choice: Choice): DraftScenario => {
    const { failures } = evaluateGate(gate, inputsOf(choice), limits).result;
    return [
      ...running(choice),
      `Then the run is refused with exactly these:${rows(failures.map(({ code }) => [code]))}`,
    ];
  };
  const few = breaking.slice(0, MOST_DRAFTED);
  return {
    title: `A run is refused with ${quoted(rule.code)}`,
    drafts: () => [...few.map(byCode), ...few.map(byList), byCode(few[0] ?? guess)],
  };
}

function removal(subject: Subject): Mutant[] {
  const { at, gate, rule } = subject;
  const { choices, exhaustive } = choicesFor(gate, rule, literalsIn(...textsOf(subject)));
  const breaking = choices.filter((choice) => breaks(subject, rule, choice));
  if (breaking.length === 0 && exhaustive) return [];
  return [
    { at, change: `removed the rule ${quoted(rule.code)}`, ...refusing(subject, breaking, choices[0]) },
  ];
}

/** Raising or lowering a number may loosen the rule, so both are tried on inputs near it. */
function loosenings(subject: Subject, part: string): Mutant[] {
  const { base, gate, index, rule, limits } = subject;
  const at = [...subject.at, part];
  const written = valueAt(base.source.document, at);
  return (typeof written === 'string' ? nudged(written) : []).flatMap(({ from, to, expression }) => {
    const other = editedPolicy(base, at, expression, limits)?.policy.gates.get(gate.name)?.rules[index];
    if (!other) return [];
    const { choices } = choicesFor(gate, rule, literalsIn(...textsOf(subject), to));
    const moved = choices.filter(
      (choice) => breaks(subject, rule, choice) !== breaks(subject, other, choice),
    );
    if (moved.length === 0 || moved.some((choice) => breaks(subject, other, choice))) return [];
    const { title, drafts } = refusing(subject, moved);
    const change = `loosened from ${from} to ${to}`;
    return { at, value: expression, change, title: `${title} at its bound of ${from}`, drafts };
  });
}

export function gateMutants(
  base: ScenarioPolicy,
  at: Path,
  name: string,
  index: number,
  limits: Limits,
): Mutant[] {
  const gate = base.policy.gates.get(name);
  const rule = gate?.rules[index];
  if (!gate || !rule) return [];
  const subject = { base, at, gate, index, rule, limits };
  return [...removal(subject), ...PARTS.flatMap((part) => loosenings(subject, part))];
}
