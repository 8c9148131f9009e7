import * as z from 'zod';
import type { Member } from '../section.js';

export const labelNameSchema = z.string().regex(/^[A-Za-z]\w{0,63}$/, {
  error: 'must be up to 64 letters, digits and underscores, starting with a letter, such as cost_center',
});

/** Spend is grouped, and budgets are divided, by a label or by one of these. */
const RESERVED = ['key', 'model', 'budget', 'plan', 'day'];

export function readLabels(list: Member): string[] {
  const names = list.items().flatMap((item) => {
    const name = item.read(labelNameSchema);
    if (name !== undefined && RESERVED.includes(name))
      item.fail('invalid_name', `is "${name}", which Holdpoint records by itself. Choose another name.`);
    return name ?? [];
  });
  return [...new Set(names)];
}
