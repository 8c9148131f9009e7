import * as z from 'zod';
import { accept, type Outcome, refuse, type Refused } from './refusal.js';
import { suggestion } from './suggest.js';

/** What a request says about itself, such as its team or customer. A label with no value is left out. */
export type Labels = Readonly<Record<string, string>>;

interface Labelled {
  readonly labels?: Labels;
}

interface Declared {
  readonly labels: readonly string[];
}

const LONGEST_VALUE = 500;

export const labelsSchema = z.record(
  z.string(),
  z
    .string()
    .trim()
    .max(LONGEST_VALUE)
    .refine((value) => value.isWellFormed() && !/\p{Cc}/u.test(value), {
      error: 'must have no control characters',
    }),
);

export function refuseUndeclaredLabel({ labels }: Declared, given: Labels = {}): Refused | undefined {
  const name = Object.keys(given).find((each) => !labels.includes(each));
  if (name === undefined) return undefined;
  return refuse(
    'invalid_request',
    `The policy declares no label "${name.slice(0, 60)}".${suggestion(name, labels)} To use it, add it under labels.`,
    { rule: 'labels' },
  );
}

/** A label's value, which is "" when it is absent. */
export function labelValue(labels: Labels | undefined, name: string): string {
  return labels && Object.hasOwn(labels, name) ? (labels[name] ?? '') : '';
}

/**
 * The labels of a request. For each, the key's value wins, then that of the plan and of each ancestor in turn,
 * then the request's own. A stored label that the policy no longer declares is left out.
 */
export function labelsOf(
  { policy, caller }: { readonly policy: Declared; readonly caller: Labelled },
  given: Labels | undefined,
  lineage: readonly Labelled[] = [],
): Outcome<Labels> {
  const undeclared = refuseUndeclaredLabel(policy, given);
  if (undeclared) return undeclared;
  const labels: Record<string, string> = {};
  for (const name of policy.labels) {
    const source = [caller, ...lineage].find((each) => labelValue(each.labels, name) !== '');
    const value = labelValue(source?.labels ?? given, name);
    if (value !== '') labels[name] = value;
  }
  return accept(labels);
}

/** Labels as records and audit entries keep them: absent when there are none. */
export function storedLabels(labels: Labels | undefined): Labels | undefined {
  return labels && Object.keys(labels).length > 0 ? labels : undefined;
}
