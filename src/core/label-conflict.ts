import type { Caller } from './caller.js';
import { describeValue } from './faults.js';
import { type Labels, LABELS_RULE, labelValue } from './labels.js';
import { refuse, type Refused } from './refusal.js';

/**
 * Refuses a request that gives a label another value than its plan or session has, since it would be judged and
 * charged as someone else's. A label on the key is an operator's word, and stands whatever the request says.
 */
export function refuseChangedLabel(
  caller: Caller,
  given: Labels = {},
  kept: Labels | undefined,
  { noun, id }: { readonly noun: 'plan' | 'session'; readonly id: string },
): Refused | undefined {
  for (const [name, value] of Object.entries(given)) {
    const first = labelValue(kept, name);
    if (value === '' || first === '' || value === first || labelValue(caller.labels, name) !== '') continue;
    return refuse(
      'conflict',
      `The label "${name}" is ${describeValue(first)} in the ${noun} "${id}", and cannot become ${describeValue(value)}. For that value, start a new ${noun}.`,
      { rule: LABELS_RULE },
    );
  }
  return undefined;
}
