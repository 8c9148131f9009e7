import type { Path } from '../core/faults.js';
import { isMapping } from '../core/json.js';

export function valueAt(data: unknown, at: Path): unknown {
  return at.reduce<unknown>((value, step) => {
    if (Array.isArray(value)) return value[Number(step)] as unknown;
    return isMapping(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, data);
}
