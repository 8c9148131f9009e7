import type { Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';
import { checkPolicy } from '../../policy/check.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { oneLine } from '../../testing/words.js';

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

/** A scenario's steps, each with its keyword. Lines after a step's first are its table or text block. */
export type DraftScenario = readonly string[];

/** One way to weaken a policy. */
export interface Mutant {
  readonly at: Path;
  /** What stands there instead. Absent for a removal. */
  readonly value?: unknown;
  /** What was done, such as "raised from 20 to 21". */
  readonly change: string;
  /** The name of a scenario that would notice. */
  readonly title: string;
  /** Scenarios that may notice, the plainest first. */
  readonly drafts: () => DraftScenario[];
}

/** A value that the policy writes, and its place. */
export interface WrittenKey {
  readonly base: ScenarioPolicy;
  readonly at: Path;
  readonly written: unknown;
  readonly limits: Limits;
}

/** The ways to weaken one key, less those that could not alter any decision. */
export type KeyMutator = (key: WrittenKey) => Mutant[];

export function policyWith({ base, at, limits }: WrittenKey, value: unknown): Policy | undefined {
  return editedPolicy(base, at, value, limits)?.policy;
}

/** A step's table. */
export function rows(table: readonly (readonly unknown[])[]): string {
  const cell = (value: unknown): string => oneLine(String(value)).replace(/[\\|]/g, '\\$&');
  return table.map((row) => `\n| ${row.map(cell).join(' | ')} |`).join('');
}

export function quoted(text: string): string {
  return `"${oneLine(text).replaceAll('"', '\\"').replace(/\\$/, '\\ ')}"`;
}

/** A step's text block, in YAML's flow style. */
export function block(data: object): string {
  const flow = (value: unknown): string => {
    if (typeof value !== 'object' || value === null) return oneLine(JSON.stringify(value));
    if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
    return `{ ${members(value).join(', ')} }`;
  };
  const members = (value: object): string[] =>
    Object.entries(value).map(
      ([key, inner]) => `${/^[a-z][\w-]*$/i.test(key) ? key : flow(key)}: ${flow(inner)}`,
    );
  return ['', '"""', ...members(data), '"""'].join('\n');
}

export function policySays(change: object): string {
  return `Given the policy says:${block(change)}`;
}
