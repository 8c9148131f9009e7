// Writes the scenarios that mutation offers.
import { oneLine } from '../testing/words.js';

/** A scenario's steps, each with its keyword. Lines after a step's first are its table or text block. */
export type DraftScenario = readonly string[];

/** A scenario makes at most this many calls one by one. */
export const MOST_ACTED_OUT = 200;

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

export function labelled(labels: Readonly<Record<string, unknown>>): string[] {
  return Object.entries(labels).map(
    ([name, value]) => `Given the label ${quoted(name)} is ${quoted(String(value))}`,
  );
}

export function gherkinOf(title: string, draft: DraftScenario): string {
  const keywordOf = (step = ''): string => step.slice(0, step.indexOf(' '));
  const steps = draft.map((step, index) =>
    keywordOf(step) === keywordOf(draft[index - 1]) ? step.replace(/^\w+/, 'And') : step,
  );
  return [`Example: ${title}`, ...steps.map((step) => `  ${step.replaceAll('\n', '\n    ')}`)].join('\n');
}
