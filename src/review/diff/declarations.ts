// Compares what two policies declare: their labels and their tools.
import type { LabelConstraint } from '../../core/labels.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { shown } from '../trials/samples.js';
import { changeAt, type Difference, type Judge, type PolicyChange } from './change.js';
import { members } from './judges.js';

/** A constraint only ever refuses, so more of it is tighter whatever the rules say. */
function constraintChanges(difference: Difference, name: string): PolicyChange[] {
  const { policies } = difference;
  const constraintIn = (side: keyof typeof policies): LabelConstraint =>
    policies[side].label_constraints.get(name) ?? {};
  const [was, is] = [constraintIn('before'), constraintIn('after')];
  const [label, at] = [`The label ${shown(name)}`, ['labels', name, 'values']];
  const changes: PolicyChange[] = [];
  if (Boolean(was.required) !== Boolean(is.required)) {
    const sentence = `${label} is ${is.required ? 'now' : 'no longer'} required.`;
    changes.push(changeAt(['labels', name, 'required'], is.required ? 'tighter' : 'looser', sentence));
  }
  if (was.values && is.values)
    changes.push(
      ...members(
        { ...difference, at, before: was.values, after: is.values },
        {
          added: ['looser', 'The label {1} may now be {item}.'],
          removed: ['tighter', 'The label {1} may no longer be {item}.'],
        },
      ),
    );
  else if (is.values)
    changes.push(changeAt(at, 'tighter', `${label} must now be one of ${shown(is.values)}.`));
  else if (was.values) changes.push(changeAt(at, 'looser', `${label} may now have any value.`));
  return changes;
}

export const labelChanges: Judge = (difference) => {
  const { before, after } = difference.policies;
  const isRequired = (name: string): boolean =>
    [before, after].some((policy) => policy.label_constraints.get(name)?.required);
  const only = (
    names: readonly string[],
    others: readonly string[],
    now: string,
    also: string,
  ): PolicyChange[] =>
    names
      .filter((name) => !others.includes(name))
      .map((name) =>
        changeAt(
          difference.at,
          'other',
          `Calls may ${now} carry the label ${shown(name)}${isRequired(name) ? also : ''}.`,
        ),
      );
  return [
    ...only(before.labels, after.labels, 'no longer', ', which was required'),
    ...only(after.labels, before.labels, 'now', ', and are refused without it'),
    ...after.labels.flatMap((name) =>
      before.labels.includes(name) ? constraintChanges(difference, name) : [],
    ),
  ];
};

/** What a schema does to a rule shows among that rule's own changes. */
export const declaredToolChanges: Judge = ({ at, policies }) => {
  const [before, after] = [policies.before.declared_tools, policies.after.declared_tools];
  if (!before || !after)
    return [changeAt(at, 'other', `The names of tools are ${after ? 'now' : 'no longer'} checked.`)];
  const digestIn = (tools: readonly DeclaredTool[], name: string): string | undefined =>
    tools.find((tool) => tool.name === name)?.digest;
  return [...new Set([...before, ...after].map(({ name }) => name))].flatMap((name) => {
    const [was, is] = [digestIn(before, name), digestIn(after, name)];
    if (was === is) return [];
    const fate = !was ? 'is now declared' : is ? 'has another schema' : 'is no longer declared';
    return changeAt(at, 'other', `The tool ${shown(name)} ${fate}.`);
  });
};
