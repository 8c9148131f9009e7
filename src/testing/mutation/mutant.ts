import type { Path } from '../../core/faults.js';
import { oneLine } from '../words.js';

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

export function quoted(text: string): string {
  return `"${oneLine(text).replaceAll('"', '\\"').replace(/\\$/, '\\ ')}"`;
}

/** A step's text block, in YAML's flow style. */
export function block(data: object): string {
  const flow = (value: unknown): string => {
    if (typeof value !== 'object' || value === null) return oneLine(JSON.stringify(value));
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
