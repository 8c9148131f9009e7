import * as z from 'zod';
import { isMapping } from '../../core/json.js';
import { type DeclaredLabels, type LabelConstraint, labelValueSchema } from '../../core/labels.js';
import { FACTS } from '../key-facts.js';
import type { Member } from '../section.js';

const NAME_FORM = 'up to 64 letters, digits and underscores, starting with a letter, such as cost_center';

const labelNameSchema = z.string().regex(/^[A-Za-z]\w{0,63}$/, { error: `must be ${NAME_FORM}` });

// The section as a whole only declares, but mutation can weaken these keys.
const TRIED = { untried: undefined };

const constraintSchema = z.strictObject({
  values: z
    .array(labelValueSchema.min(1, { error: 'must hold something' }))
    .min(1, { error: 'must have a value, or be left out for any value' })
    .optional()
    .describe('A call with any other value is refused. Default: any value.')
    .register(FACTS, TRIED),
  required: z
    .boolean()
    .optional()
    .describe('Whether a call without the label is refused. Default: false.')
    .register(FACTS, TRIED),
});

export const labelsSectionSchema = z.union([
  z.record(labelNameSchema, constraintSchema.nullable()),
  z.array(labelNameSchema),
]);

/** Spend is grouped, and budgets are divided, by a label or by one of these. */
const RESERVED = ['key', 'model', 'budget', 'plan', 'day'];

function readListed(item: Member): [string, Member][] {
  const name = item.read(labelNameSchema);
  return name === undefined ? [] : [[name, item]];
}

export function readLabels(section: Member): DeclaredLabels {
  const isList = !isMapping(section.value);
  const named = isList ? section.items().flatMap(readListed) : section.entries();
  const constraints = new Map<string, LabelConstraint>();
  for (const [name, member] of named) {
    if (!labelNameSchema.safeParse(name).success)
      member.fail('invalid_name', `needs a name of ${NAME_FORM}.`);
    if (RESERVED.includes(name))
      member.fail('invalid_name', `is "${name}", which Holdpoint records by itself. Choose another name.`);
    if (!isList) constraints.set(name, member.settings(constraintSchema));
  }
  return { labels: [...new Set(named.map(([name]) => name))], label_constraints: constraints };
}
