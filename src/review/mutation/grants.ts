import { canonicalJson } from '../../core/json.js';
import { applyGrants, type Guardrails } from '../../core/plans/guardrails.js';
import { cellsOf } from '../../testing/tables.js';
import { quoted, rows } from '../gherkin.js';
import {
  gateIn,
  type GatePair,
  gateValues,
  type RuledGate,
  runSample,
  startedByDefault,
  stepsFor,
} from '../trials/gates.js';
import { completions, type Sample } from '../trials/samples.js';
import { type KeyMutator, type Mutant, policyWith, type WrittenKey } from './mutant.js';

type Starter = Pick<Mutant, 'title' | 'drafts'>;

function gatesWith(key: WrittenKey, value: unknown): GatePair | undefined {
  const [name, other] = [String(key.at[1]), policyWith(key, value)];
  return other && { before: gateIn(key.base.policy, name), after: gateIn(other, name) };
}

/** A scenario for a run with the `fixed` inputs, whose plan gets other guardrails after the change. */
function grantedOtherwise(key: WrittenKey, value: unknown, fixed: Sample = new Map()): Starter | undefined {
  const gates = gatesWith(key, value);
  if (!gates) return undefined;
  const { before, after } = gates;
  const failures = (gate: RuledGate, sample: Sample): number =>
    runSample(gate, sample, key.limits).result.failures.length;
  const granted = (gate: RuledGate, sample: Sample): Guardrails | null =>
    applyGrants(key.base.policy.guardrails, runSample(gate, sample, key.limits).grants);
  for (const sample of completions(fixed, gateValues(before), (tried) => failures(before, tried))) {
    if (failures(before, sample) + failures(after, sample) > 0) continue;
    if (canonicalJson(granted(before, sample)) === canonicalJson(granted(after, sample))) continue;
    const draft = [
      ...stepsFor(sample),
      `When the ${quoted(before.name)} preflight runs to start the plan "granted"`,
      `Then the plan "granted" has exactly these guardrails:${rows([...cellsOf(granted(before, sample) ?? {})])}`,
    ];
    return { title: `A plan gets what the gate ${quoted(before.name)} grants`, drafts: () => [draft] };
  }
  return undefined;
}

export const grantMutants: KeyMutator = (key) => {
  const { at, written } = key;
  // CEL does not add an int to a double, so only one of these sums is valid.
  const sums =
    typeof written === 'number'
      ? [written + 1]
      : ['1', '1.0'].map((one) => `(${String(written)}\n) + ${one}`);
  const tried = (value: unknown, change: string): Mutant[] => {
    const starter = grantedOtherwise(key, value);
    return starter ? [{ at, value, change, ...starter }] : [];
  };
  return [...tried(undefined, 'removed'), ...sums.flatMap((sum) => tried(sum, 'raised by one')).slice(0, 1)];
};

/** A scenario for a run that leaves the input out, and that the changed default lets start. */
function refusedByDefault(key: WrittenKey, value: unknown, input: string): Starter | undefined {
  const gates = gatesWith(key, value);
  const started = gates && startedByDefault(gates, input, key.limits);
  return (
    started && {
      title: `A run that leaves out ${input} is refused`,
      drafts: () => started.trial.drafts(started.sample),
    }
  );
}

export const defaultMutants: KeyMutator = (key) => {
  const { base, at, written } = key;
  const input = at.slice(2, 4).join('.');
  const values = gateValues(gateIn(base.policy, String(at[1]))).get(input) ?? [];
  for (const value of values.filter((other) => other !== undefined)) {
    const starter =
      refusedByDefault(key, value, input) ?? grantedOtherwise(key, value, new Map([[input, undefined]]));
    if (starter)
      return [
        { at, value, change: `changed from ${String(written)} to ${JSON.stringify(value)}`, ...starter },
      ];
  }
  return [];
};
