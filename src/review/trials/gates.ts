import type { Gate, InputField } from '../../core/gates/gate.js';
import { evaluateGate, type GateVerdict } from '../../core/gates/preflight.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';
import { type GateRule, readsOf, rulesOn } from '../../core/rules/rule.js';
import { readGateRule } from '../../policy/rules/gates.js';
import { scopeOfGate } from '../../policy/sections/gates.js';
import { type DraftScenario, quoted, rows } from '../gherkin.js';
import { boundariesOf, valuesAround } from './boundaries.js';
import { type Sample, shown, type Values, withInputs } from './samples.js';
import { bothOf, movesOf, type RuleKind, type Ruling, type Side, type Trial, witnesses } from './trial.js';

/** A gate with its rules, as one policy has it. */
export interface RuledGate extends Gate {
  readonly rules: readonly GateRule[];
}

export type GatePair = Readonly<Record<Side, RuledGate>>;

export function gateIn(policy: Policy, name: string): RuledGate {
  const gate = policy.gates.get(name);
  if (!gate) throw new Error(`Only a gate that the policy has can be tried, and it has no "${name}".`);
  return { ...gate, rules: rulesOn(policy, 'run', name) };
}

const SECTIONS = ['settings', 'request'] as const;

function fieldsOf(gate: Gate): [string, InputField][] {
  return SECTIONS.flatMap((section) =>
    [...gate[section].values()].map((field): [string, InputField] => [`${section}.${field.name}`, field]),
  );
}

/** Runs a gate on those inputs of a sample that it declares. */
export function runSample(gate: RuledGate, sample: Sample, limits: Limits): GateVerdict {
  const [settings, request] = SECTIONS.map((section): object =>
    Object.fromEntries(
      [...gate[section].values()].map(({ name }) => [name, sample.get(`${section}.${name}`)]),
    ),
  );
  return evaluateGate(gate, gate.rules, { settings, request }, limits);
}

const typesOf = (gates: readonly Gate[]): Map<string, string> =>
  new Map(gates.flatMap(fieldsOf).map(([name, { type }]) => [name, type]));

/** Values for every input of these gates. An optional one is left out first. */
export function gateValues(...gates: RuledGate[]): Values {
  const types = typesOf(gates);
  const { values } = boundariesOf(
    gates.flatMap(({ rules }) => rules),
    types,
  );
  const required = new Map(gates.flatMap(fieldsOf).filter(([, field]) => field.default === undefined));
  return new Map(
    [...types].map(([name, type]) => [
      name,
      [...(required.has(name) ? [] : [undefined]), ...(values.get(name) ?? valuesAround(type, []))],
    ]),
  );
}

/** The steps that give a gate the inputs of a sample. */
export function stepsFor(sample: Sample): string[] {
  return [...sample].flatMap(([input, value]) => {
    if (value === undefined) return [];
    const [section, name] = input.split('.');
    // A step takes a number with an exponent only in quotes.
    const typed = typeof value === 'string' ? quoted(value) : shown(value).replace(/.*e.*\d/, '"$&"');
    return section === 'settings'
      ? `Given the setting "${name}" is ${typed}`
      : `Given the request sets "${name}" to ${typed}`;
  });
}

function rulingOf({ result: { failures } }: GateVerdict): Ruling {
  const codes = [...new Set(failures.map(({ code }) => shown(code)))].join(' and ');
  const words =
    failures.length === 0
      ? { before: 'could start', after: 'may start' }
      : { before: `was refused with ${codes}`, after: `is refused with ${codes}` };
  return { strictness: Math.min(failures.length, 1), objections: failures.length, words };
}

/** `code` is the failure to expect. Default: the first. */
function wholeGate(
  gates: GatePair,
  limits: Limits,
  code?: string,
): Pick<Trial, 'rest' | 'size' | 'whole' | 'drafts'> {
  return {
    rest: () => gateValues(gates.before, gates.after),
    size: gates.before.rules.length + 1,
    whole: (side, sample) => rulingOf(runSample(gates[side], sample, limits)),
    drafts(sample): DraftScenario[] {
      const codes = runSample(gates.before, sample, limits).result.failures.map((failure) => failure.code);
      const running = [...stepsFor(sample), `When the ${quoted(gates.before.name)} preflight runs`];
      return [
        [...running, `Then the run is refused with ${quoted(code ?? codes[0] ?? '')}`],
        // If two rules share a code, only the whole list of failures shows that one is gone.
        [...running, `Then the run is refused with exactly these:${rows(codes.map((each) => [each]))}`],
      ];
    },
  };
}

export const GATE_RULES: RuleKind<GateRule> = {
  noun: ({ name, group }) => `rule ${shown(name)} of the gate ${shown(group)}`,
  title: ({ name }) => `A run is refused with ${quoted(name)}`,
  showsAlone: true,
  read: (written, policy, { group = '' }) => readGateRule(written, group, scopeOfGate(gateIn(policy, group))),
  trial({ policies, rules, limits }) {
    const name = (rules.before ?? rules.after)?.group ?? '';
    const gates = { before: gateIn(policies.before, name), after: gateIn(policies.after, name) };
    const types = typesOf([gates.before, gates.after]);
    const { values, complete } = boundariesOf(bothOf(rules), types);
    const retyped = fieldsOf(gates.before).some(
      ([input, { type }]) => values.has(input) && types.get(input) !== type,
    );
    const onlyTheRule = (side: Side): RuledGate => {
      const [gate, rule] = [gates[side], rules[side]];
      const [settings = gate.settings, request = gate.request] = SECTIONS.map(
        (section) =>
          new Map([...gate[section]].filter(([, field]) => values.has(`${section}.${field.name}`))),
      );
      return { ...gate, settings, request, rules: rule ? [rule] : [], summary: new Map(), grants: new Map() };
    };
    const alone = { before: onlyTheRule('before'), after: onlyTheRule('after') };
    return {
      ...wholeGate(gates, limits, rules.before?.name),
      own: { values, complete: complete && !retyped },
      onlyRestricts: !rules.before,
      alone: (side, sample) => [Number(!runSample(alone[side], sample, limits).result.ok)],
      subject: (sample) => withInputs('A run', sample),
      isOrdinary: (sample) => runSample(alone.before, sample, limits).result.budget_summary !== null,
    };
  },
};

/** A run that leaves out an input, and that only its new default lets start. */
export function startedByDefault(
  gates: GatePair,
  input: string,
  limits: Limits,
): { trial: Trial; sample: Sample } | undefined {
  const readers = [...gates.before.rules, ...gates.after.rules].filter((rule) =>
    readsOf(rule).includes(input),
  );
  const { values } = boundariesOf(readers, typesOf([gates.before, gates.after]));
  const trial: Trial = {
    ...wholeGate(gates, limits),
    own: { values: new Map(values).set(input, [undefined]), complete: false },
    alone: (side, sample) => [runSample(gates[side], sample, limits).result.failures.length],
    subject: (sample) => withInputs(`A run that leaves out ${input}`, sample),
  };
  const [sample] = witnesses(trial, 'looser', movesOf(trial).looser);
  return sample && { trial, sample };
}
