import type { Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';

/** A copy with `value` at one place, or without it for undefined. What a YAML alias shares stays as it was. */
export function edited(data: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const members: [string | number, unknown][] = Array.isArray(data)
    ? [...data.entries()]
    : Object.entries(isMapping(data) ? data : {});
  const copy = new Map(members);
  const inner = edited(copy.get(step), rest, value);
  if (inner === undefined) copy.delete(step);
  else copy.set(step, inner);
  return Array.isArray(data) ? [...copy.values()] : Object.fromEntries(copy);
}
