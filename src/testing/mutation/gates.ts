import type { Path } from '../../core/faults.js';
import type { Gate, InputField, InputSection } from '../../core/gates/gate.js';
import { evaluateGate, type PreflightInputs } from '../../core/gates/preflight.js';
import type { Limits } from '../../core/limits.js';
import { failingRules } from '../coverage/failing-rules.js';
import { valueAt } from '../coverage/rules.js';
import { literalsIn } from './literals.js';
import { type Draft, type Mutant, oneLine, quoted } from './mutant.js';

type Value = string | number | boolean;
type Input = InputField & { readonly section: InputSection };
type Choice = readonly (readonly [Input, Value])[];

const MOST_TRIED = 4096;

function valuesFor({ type }: Input, { texts, numbers }: ReturnType<typeof literalsIn>): Value[] {
  if (type === 'bool') return [false, true];
  if (type === 'string') return [...new Set([...texts, 'other', ''])];
  const near = [...numbers, 0].flatMap((number) => [number, number + 1, number - 1]);
  return [...new Set(type === 'int' ? near.map(Math.round) : near)];
}

function* choices(
  [first, ...rest]: readonly Input[],
  values: (input: Input) => Value[],
): Generator<Choice, void, void> {
  if (!first) return yield [];
  for (const others of choices(rest, values))
    for (const value of values(first)) yield [[first, value], ...others];
}

function inputsOf(choice: Choice): PreflightInputs {
  const of = (section: InputSection): object =>
    Object.fromEntries(
      choice.flatMap(([input, value]) => (input.section === section ? [[input.name, value]] : [])),
    );
  return { settings: of('settings'), request: of('request') };
}

function stepFor([{ section, name }, value]: Choice[number]): string {
  const typed = typeof value === 'string' ? quoted(value) : String(value).replace(/.*e.*\d/, '"$&"');
  return section === 'settings'
    ? `Given the setting "${name}" is ${typed}`
    : `Given the request sets "${name}" to ${typed}`;
}

export function gateMutants(at: Path, gate: Gate, index: number, written: unknown, limits: Limits): Mutant[] {
  const rule = gate.rules[index];
  if (!rule) return [];
  const literals = literalsIn(valueAt(written, ['when']), valueAt(written, ['require']));
  const values = (input: Input): Value[] => valuesFor(input, literals);
  const reads = [...(rule.when?.reads ?? []), ...rule.require.reads];
  const inputs = (['settings', 'request'] as const).flatMap((section) =>
    [...gate[section].values()].map((field) => ({ ...field, section })),
  );
  const read = inputs.filter(({ section, name }) => reads.includes(`${section}.${name}`));
  const required = inputs
    .filter((input) => !read.includes(input) && input.default === undefined)
    .map((input) => [input, input.type === 'string' ? 'any' : input.type === 'bool' ? false : 0] as const);

  const breaking: Choice[] = [];
  let tried = 0;
  for (const choice of choices(read, values)) {
    const whole = [...choice, ...required];
    if (failingRules({ ...gate, rules: [rule] }, inputsOf(whole), limits).length > 0) breaking.push(whole);
    if (++tried > MOST_TRIED || breaking.length === 10) break;
  }
  // Only switches can be tried in full. A rule that none of their positions breaks can never refuse.
  if (breaking.length === 0 && tried <= MOST_TRIED && read.every(({ type }) => type === 'bool')) return [];

  const running = (choice: Choice): Draft => [
    ...choice.map(stepFor),
    `When the ${quoted(gate.name)} preflight runs`,
  ];
  const byCode = (choice: Choice): Draft => [
    ...running(choice),
    `Then the run is refused with ${quoted(rule.code)}`,
  ];
  // For a rule whose code another rule gives too.
  const byList = (choice: Choice): Draft => {
    const { failures } = evaluateGate(gate, inputsOf(choice), limits).result;
    const rows = failures.map(({ code }) => `\n| ${oneLine(code).replace(/[\\|]/g, '\\$&')} |`);
    return [...running(choice), `Then the run is refused with exactly these:${rows.join('')}`];
  };
  const [guess = []] = choices(read, values);
  return [
    {
      at,
      change: `removed the rule ${quoted(rule.code)}`,
      title: `A run is refused with ${quoted(rule.code)}`,
      drafts: () => [...breaking.map(byCode), ...breaking.map(byList), byCode([...guess, ...required])],
    },
  ];
}
