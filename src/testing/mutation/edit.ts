import type { Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { checkPolicy } from '../../policy/check.js';
import type { ScenarioPolicy } from '../scenario-policy.js';

/** A copy with `value` at one place, or without it for undefined. What a YAML alias shares stays as it was. */
function edited(data: unknown, [step, ...rest]: Path, value: unknown): unknown {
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

/** Undefined when the edit leaves a policy that cannot be used. */
export function editedPolicy(
  base: ScenarioPolicy,
  at: Path,
  value: unknown,
  limits: Limits,
): ScenarioPolicy | undefined {
  const source = { ...base.source, document: edited(base.source.document, at, value) };
  const { policy } = checkPolicy(source, limits);
  return policy ? { ...base, policy, source } : undefined;
}
