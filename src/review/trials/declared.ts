// Keeps samples and suggested scenarios to the labels and the tools that a policy declares.
import type { Labels } from '../../core/labels.js';
import type { Policy } from '../../core/policy.js';
import { toolsNamed } from '../../policy/declared/names.js';
import { undeclaredIn } from '../../testing/declared-tools.js';
import { type DraftScenario, labelled, quoted } from '../gherkin.js';
import type { Values } from './samples.js';

/** Those of the values tried for a label that it can have, and then the rest of its own. */
export function possibleValues(
  { label_constraints }: Policy,
  name: string,
  tried: readonly string[],
): string[] {
  const { values, required } = label_constraints.get(name) ?? {};
  if (!values) return tried.filter((value) => value !== '' || !required);
  const own = required ? values : [...values, ''];
  return [...tried.filter((value) => own.includes(value)), ...own.filter((value) => !tried.includes(value))];
}

/** Leaves out the values of labels that neither policy lets in. */
export function withPossibleLabels(values: Values, policies: readonly Policy[]): Values {
  return new Map(
    [...values].map(([input, tried]) => {
      const name = /^labels\.(.*)/s.exec(input)?.[1];
      if (name === undefined) return [input, tried];
      return [
        input,
        [...new Set(policies.flatMap((policy) => possibleValues(policy, name, tried.map(String))))],
      ];
    }),
  );
}

/** A value for each label that no call can do without. */
export function requiredLabels({ label_constraints }: Policy): Labels {
  const required = [...label_constraints].filter(([, constraint]) => constraint.required);
  return Object.fromEntries(required.map(([name, { values }]) => [name, values?.[0] ?? 'any']));
}

/** The draft, after a step for each required label that it does not set itself. */
export function withRequiredLabels(policy: Policy, draft: DraftScenario): DraftScenario {
  const unset = Object.entries(requiredLabels(policy)).filter(
    ([name]) => !draft.some((step) => step.startsWith(`Given the label ${quoted(name)} is `)),
  );
  return [...labelled(Object.fromEntries(unset)), ...draft];
}

const MOST_FOR_A_PATTERN = 3;

/** Some declared tools for each of the patterns among these names. */
export function declaredFor({ declared_tools }: Policy, names: readonly string[]): string[] {
  return names
    .flatMap((name) => toolsNamed(declared_tools, [name], 'deny').slice(0, MOST_FOR_A_PATTERN))
    .flatMap(({ name }) => (name.includes('*') ? [] : name));
}

/** The steps with which a scenario says that it means what is undeclared in these calls. */
export function meaning(policy: Policy, calls: readonly { name: string; arguments?: object }[]): string[] {
  const names = calls.flatMap((call) => undeclaredIn(policy, call.name, call.arguments ?? {}));
  return [...new Set(names.map(({ name }) => `Given the policy does not know ${quoted(name)}`))];
}
