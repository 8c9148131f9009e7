import type { Gate } from '../../core/gates/gate.js';
import { canonicalJson } from '../../core/json.js';
import { applyGrants, type Guardrails } from '../../core/plans/guardrails.js';
import { gateValues, runSample, startedByDefault } from '../diff/gates.js';
import { completed, type Sample } from '../diff/search.js';
import { cellsOf } from '../../testing/tables.js';
import { valueAt } from '../../testing/value-at.js';
import { stepFor } from './gates.js';
import { type KeyMutator, type Mutant, policyWith, quoted, rows, type WrittenKey } from './mutant.js';

type Starter = Pick<Mutant, 'title' | 'drafts'>;

const rulesAt = ({ base, at }: WrittenKey): unknown =>
  valueAt(base.source.document, [...at.slice(0, 2), 'rules']);

function gatesWith(key: WrittenKey, value: unknown): { before: Gate; after: Gate } | undefined {
  const [before, after] = [key.base.policy, policyWith(key, value)].map((policy) =>
    policy?.gates.get(String(key.at[1])),
  );
  return before && after && { before, after };
}

function stepsFor(sample: Sample): string[] {
  return [...sample].flatMap(([input, value]) => {
    const [section = '', name = ''] = input.split('.');
    return value === undefined ? [] : stepFor([{ section, name }, value as string | number | boolean]);
  });
}

/** A scenario for a run with the `fixed` inputs, whose plan gets other guardrails after the change. */
function grantedOtherwise(key: WrittenKey, value: unknown, fixed: Sample = new Map()): Starter | undefined {
  const gates = gatesWith(key, value);
  if (!gates) return undefined;
  const { before, after } = gates;
  const failures = (gate: Gate, sample: Sample): number =>
    runSample(gate, sample, key.limits).result.failures.length;
  const granted = (gate: Gate, sample: Sample): Guardrails | null =>
    applyGrants(key.base.policy.guardrails, runSample(gate, sample, key.limits).grants);
  const sample = completed(
    fixed,
    gateValues([before], [rulesAt(key)]),
    (tried) => failures(before, tried),
    (tried) =>
      failures(before, tried) + failures(after, tried) === 0 &&
      canonicalJson(granted(before, tried)) !== canonicalJson(granted(after, tried)),
  );
  if (!sample) return undefined;
  const draft = [
    ...stepsFor(sample),
    `When the ${quoted(before.name)} preflight runs to start the plan "granted"`,
    `Then the plan "granted" has exactly these guardrails:${rows([...cellsOf(granted(before, sample) ?? {})])}`,
  ];
  return { title: `A plan gets what the gate ${quoted(before.name)} grants`, drafts: () => [draft] };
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
  const sample =
    gates && startedByDefault({ gates, written: [rulesAt(key)], limits: key.limits }, input)?.sample;
  if (!sample) return undefined;
  const [failure] = runSample(gates.before, sample, key.limits).result.failures;
  const draft = [
    ...stepsFor(sample),
    `When the ${quoted(gates.before.name)} preflight runs`,
    `Then the run is refused with ${quoted(failure?.code ?? '')}`,
  ];
  return { title: `A run that leaves out ${input} is refused`, drafts: () => [draft] };
}

export const defaultMutants: KeyMutator = (key) => {
  const { base, at, written } = key;
  const gate = base.policy.gates.get(String(at[1]));
  const input = at.slice(2, 4).join('.');
  const values = gate ? (gateValues([gate], [rulesAt(key)]).get(input) ?? []) : [];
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
