import { assert, util } from 'chai';
import type { Outcome } from '../core/refusal.js';

// Each check ends in `assert.fail`, the one assertion that adds nothing to a message written for a scenario's author.

export function expectThat(holds: unknown, otherwise: string): asserts holds {
  if (!holds) assert.fail(otherwise);
}

export function expectSame(subject: string, actual: unknown, expected: unknown, note = ''): void {
  if (util.eql(actual, expected)) return;
  const shown = (value: unknown): string => JSON.stringify(value) ?? 'absent';
  assert.fail(
    actual,
    expected,
    `${subject} should be ${shown(expected)}, but is ${shown(actual)}. ${note}`.trim(),
  );
}

export function expectMention(subject: string, text: string, words: string): void {
  expectThat(text.includes(words), `${subject} does not mention "${words}". It reads: ${text}`);
}

/** Unwraps the outcome of a set-up step, and fails the step if it was refused. */
export function succeeded<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  assert.fail(`This step was refused with "${outcome.error.code}": ${outcome.error.message}`);
}

export function earlier<T>(value: T | undefined, step: string): T {
  expectThat(
    value !== undefined,
    `There is nothing to go on yet. Put a step before this one, such as: ${step}`,
  );
  return value;
}
