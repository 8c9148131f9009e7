import type { Gate, GateRule, InputField, InputSection } from '../../core/gates/gate.js';
import type { PreflightInputs } from '../../core/gates/preflight.js';
import type { Literals } from './literals.js';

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
export function choicesFor(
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

export function inputsOf(choice: Choice): PreflightInputs {
  const of = (section: InputSection): object =>
    Object.fromEntries(
      choice.flatMap(([input, value]) => (input.section === section ? [[input.name, value]] : [])),
    );
  return { settings: of('settings'), request: of('request') };
}
