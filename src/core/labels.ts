import * as z from 'zod';
import { accept, type Outcome, refuse, type Refused } from './refusal.js';
import { suggestion } from './suggest.js';

/** What a request says about itself, such as its team or customer. A label with no value is left out. */
export type Labels = Readonly<Record<string, string>>;

interface Labelled {
  readonly labels?: Labels;
}

export interface LabelConstraint {
  /** Without these, it may have any value. */
  readonly values?: readonly string[];
  readonly required?: boolean;
}

export interface DeclaredLabels {
  /** The names of the labels that requests may carry. */
  readonly labels: readonly string[];
  readonly label_constraints: ReadonlyMap<string, LabelConstraint>;
}

const LONGEST_VALUE = 500;

export const labelValueSchema = z
  .string()
  .trim()
  .max(LONGEST_VALUE)
  .refine((value) => value.isWellFormed() && !/\p{Cc}/u.test(value), {
    error: 'must have no control characters',
  });

export const labelsSchema = z.record(z.string(), labelValueSchema);

export const LABELS_RULE = 'labels';

const refuseLabel = (message: string): Refused => refuse('invalid_request', message, { rule: LABELS_RULE });

/** Refuses a label, or a value of one, that the policy does not declare. */
export function refuseUndeclaredLabel(policy: DeclaredLabels, given: Labels = {}): Refused | undefined {
  for (const [name, value] of Object.entries(given)) {
    if (!policy.labels.includes(name))
      return refuseLabel(
        `The policy declares no label "${name.slice(0, 60)}".${suggestion(name, policy.labels)} To use it, add it under labels.`,
      );
    const { values } = policy.label_constraints.get(name) ?? {};
    if (values && value !== '' && !values.includes(value))
      return refuseLabel(
        `"${value.slice(0, 60)}" is not among the values of the label "${name}".${suggestion(value, values)} To use it, add it to labels.${name}.values.`,
      );
  }
  return undefined;
}

/** A label's value, which is "" when it is absent. */
export function labelValue(labels: Labels | undefined, name: string): string {
  return labels && Object.hasOwn(labels, name) ? (labels[name] ?? '') : '';
}

interface LabelScope {
  readonly policy: DeclaredLabels;
  readonly caller: Labelled;
}

/**
 * The labels that a request has so far. For each, the key's value wins, then that of the plan and of each ancestor
 * in turn, then the request's own. A stored label that the policy no longer declares is left out.
 */
export function carriedLabels(
  { policy, caller }: LabelScope,
  given: Labels | undefined,
  lineage: readonly Labelled[] = [],
): Outcome<Labels> {
  const labels: Record<string, string> = {};
  for (const name of policy.labels) {
    const source = [caller, ...lineage].find((each) => labelValue(each.labels, name) !== '');
    const value = labelValue(source?.labels ?? given, name);
    if (value !== '') labels[name] = value;
  }
  return refuseUndeclaredLabel(policy, given) ?? refuseUndeclaredLabel(policy, labels) ?? accept(labels);
}

/** The same, once every source of labels is known, so that a required one must be among them. */
export function labelsOf(
  scope: LabelScope,
  given: Labels | undefined,
  lineage?: readonly Labelled[],
): Outcome<Labels> {
  const labels = carriedLabels(scope, given, lineage);
  if (!labels.ok) return labels;
  for (const [name, { required, values }] of scope.policy.label_constraints) {
    if (required && labelValue(labels.value, name) === '')
      return refuseLabel(
        `The label "${name}" is required. Send it with the request, or put it on the key.${values ? ` Its values are: ${values.join(', ')}.` : ''}`,
      );
  }
  return labels;
}

/** Labels as records and audit entries keep them: absent when there are none. */
export function storedLabels(labels: Labels | undefined): Labels | undefined {
  return labels && Object.keys(labels).length > 0 ? labels : undefined;
}
