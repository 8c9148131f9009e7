import type { Gate, InputField } from '../../core/gates/gate.js';
import { evaluateGate, type GateVerdict } from '../../core/gates/preflight.js';
import type { Limits } from '../../core/limits.js';
import { valueAt } from '../../testing/value-at.js';
import { type Difference, type Judge, shown, type Side, SIDES } from './change.js';
import { boundariesOf, type SampleSpace, sameExpression, valuesAround } from './conditions.js';
import { changed, limit } from './judges.js';
import { conditionsOf, type RuleList, rulesIn } from './rules.js';
import { effectOf, exampleOf, type RuleTrial, type Ruling, type Sample, withInputs } from './search.js';

const SECTIONS = ['settings', 'request'] as const;
const CONDITIONS = ['when', 'require'];

function fieldsOf(gate: Gate): [string, InputField][] {
  return SECTIONS.flatMap((section) =>
    [...gate[section].values()].map((field): [string, InputField] => [`${section}.${field.name}`, field]),
  );
}

/** Runs a gate on those inputs of a sample that it declares. */
export function runSample(gate: Gate, sample: Sample, limits: Limits): GateVerdict {
  const [settings, request] = SECTIONS.map((section): object =>
    Object.fromEntries(
      [...gate[section].values()].map(({ name }) => [name, sample.get(`${section}.${name}`)]),
    ),
  );
  return evaluateGate(gate, { settings, request }, limits);
}

const typesOf = (gates: readonly Gate[]): Map<string, string> =>
  new Map(gates.flatMap(fieldsOf).map(([name, { type }]) => [name, type]));

/** Values for every input of these gates, whose written rules are `lists`. An optional one is left out first. */
export function gateValues(gates: readonly Gate[], lists: readonly unknown[]): SampleSpace['values'] {
  const types = typesOf(gates);
  const { values } = boundariesOf(conditionsOf(CONDITIONS, lists.flatMap(rulesIn)), types);
  const required = new Map(gates.flatMap(fieldsOf).filter(([, field]) => field.default === undefined));
  return new Map(
    [...types].map(([name, type]) => [
      name,
      [...(required.has(name) ? [] : [undefined]), ...(values.get(name) ?? valuesAround(type, []))],
    ]),
  );
}

function rulingOf({ result: { failures } }: GateVerdict): Ruling {
  const codes = [...new Set(failures.map(({ code }) => shown(code)))].join(' and ');
  const words =
    failures.length === 0
      ? { before: 'could start', after: 'may start' }
      : { before: `was refused with ${codes}`, after: `is refused with ${codes}` };
  return { strictness: Math.min(failures.length, 1), objections: failures.length, words };
}

/** One gate in both policies, with its lists of rules as they are written. */
interface GatePair {
  readonly gates: Readonly<Record<Side, Gate>>;
  readonly written: readonly unknown[];
  readonly limits: Limits;
}

function gatesAt({ at, versions, limits }: Difference): GatePair {
  const [before, after] = SIDES.map((side) => versions[side].policy.gates.get(String(at[1])));
  if (!before || !after) throw new Error('Only a gate that both policies have is compared key by key.');
  const written = SIDES.map((side) => valueAt(versions[side].meaning, [...at.slice(0, 2), 'rules']));
  return { gates: { before, after }, written, limits };
}

function wholeGate({ gates, written, limits }: GatePair): Pick<RuleTrial, 'rest' | 'whole'> {
  return {
    rest: gateValues([gates.before, gates.after], written),
    whole: (side, sample) => rulingOf(runSample(gates[side], sample, limits)),
  };
}

export const GATE_RULES: RuleList = {
  namedBy: 'code',
  conditions: CONDITIONS,
  subject: (name, at) => `The rule ${name} of the gate ${shown(at[1])}`,
  trial(pair, list) {
    const both = gatesAt(list);
    const { gates } = both;
    const types = typesOf([gates.before, gates.after]);
    const { values, complete } = boundariesOf(conditionsOf(CONDITIONS, [pair.before, pair.after]), types);
    const retyped = fieldsOf(gates.before).some(
      ([name, { type }]) => values.has(name) && types.get(name) !== type,
    );
    const onlyTheRule = (side: Side): Gate => {
      const gate = gates[side];
      const [settings = gate.settings, request = gate.request] = SECTIONS.map(
        (section) => new Map([...gate[section]].filter(([, { name }]) => values.has(`${section}.${name}`))),
      );
      const rules = gate.rules.filter((_, index) => index === pair[side]?.index);
      return { ...gate, settings, request, rules, summary: new Map(), grants: new Map() };
    };
    const alone = { before: onlyTheRule('before'), after: onlyTheRule('after') };
    return {
      ...wholeGate(both),
      subject: (sample) => withInputs('A run', sample),
      own: { values, complete: complete && !retyped },
      onlyRestricts: !pair.before,
      alone: (side, sample) => [rulingOf(runSample(alone[side], sample, list.limits)).strictness],
    };
  },
};

/** A run that leaves out an input, and that only the new default lets start. */
export function startedByDefault(
  both: GatePair,
  input: string,
): { sample: Sample; example: string } | undefined {
  const { gates, written, limits } = both;
  const types = typesOf([gates.before, gates.after]);
  const readers = written
    .flatMap(rulesIn)
    .map((rule) => conditionsOf(CONDITIONS, [rule]))
    .filter((conditions) => boundariesOf(conditions, types).values.has(input));
  const values = new Map(boundariesOf(readers.flat(), types).values).set(input, [undefined]);
  const trial: RuleTrial = {
    ...wholeGate(both),
    own: { values, complete: false },
    alone(side, sample) {
      const { failures } = runSample(gates[side], sample, limits).result;
      return [failures.length];
    },
    subject: (sample) => withInputs(`A run that leaves out ${input}`, sample),
  };
  const sample = effectOf(trial).witness.looser;
  return sample && { sample, example: exampleOf(trial, sample) };
}

export const inputDefault: Judge = (difference) => {
  const example = startedByDefault(gatesAt(difference), difference.at.slice(2, 4).join('.'))?.example;
  // With no default, a run that leaves the input out is refused.
  const direction = difference.after === undefined ? 'tighter' : example ? 'looser' : 'other';
  return changed(
    'The default of the input {3} of the gate {1}',
    direction,
  )(difference).map((change) => (direction === 'looser' ? { ...change, example } : change));
};

export const expression =
  (subject: string): Judge =>
  (difference) =>
    sameExpression(difference.before, difference.after) ? [] : changed(subject)(difference);

/** A grant replaces the policy's guardrail, which is therefore what a plan gets without one. */
export const grant: Judge = (difference) => {
  const { at, versions } = difference;
  const key = at.slice(3).join('.');
  const subject = `The ${key} that the gate {1} grants`;
  const grants = SIDES.map((side) => versions[side].policy.gates.get(String(at[1]))?.grants.get(key));
  if (
    ['required_confirmations', 'repeat_exempt'].includes(key) ||
    grants.some((granted) => granted && granted.reads.length > 0)
  )
    return expression(subject)(difference);
  const [before, after] = SIDES.map(
    (side, index) =>
      grants[index]?.evaluate({ settings: new Map(), request: new Map() }) ??
      valueAt(versions[side].meaning, ['guardrails', ...at.slice(3)]),
  );
  return limit(subject, key === 'max_cost' ? 'dollars' : 'number')({ ...difference, before, after });
};
