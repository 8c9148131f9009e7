import { isDeepStrictEqual } from 'node:util';
import type { Outcome } from '../core/refusal.js';
import type { Scenario } from './scenario.js';

/** A step that did not hold. Its message is for the person who wrote the scenario. */
export class StepFailure extends Error {
  override readonly name = 'StepFailure';
}

export function expectThat(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new StepFailure(otherwise);
}

export function expectSame(subject: string, actual: unknown, expected: unknown, note = ''): void {
  if (isDeepStrictEqual(actual, expected)) return;
  const shown = (value: unknown): string => JSON.stringify(value) ?? 'absent';
  throw new StepFailure(`${subject} should be ${shown(expected)}, but is ${shown(actual)}. ${note}`.trim());
}

export function expectMention(subject: string, text: string, words: string): void {
  expectThat(text.includes(words), `${subject} does not mention "${words}". It reads: ${text}`);
}

/** Unwraps the outcome of a set-up step, and fails the step if it was refused. */
export function succeeded<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw new StepFailure(`This step was refused with "${outcome.error.code}": ${outcome.error.message}`);
}

export function earlier<T>(value: T | undefined, step: string): T {
  expectThat(
    value !== undefined,
    `There is nothing to go on yet. Put a step before this one, such as: ${step}`,
  );
  return value;
}

function latestRefusal({ refusal }: Scenario): Exclude<Scenario['refusal'], undefined> {
  expectThat(refusal !== undefined, 'Nothing has been tried yet. Put a When step before this one.');
  return refusal;
}

export function expectAllowed(scenario: Scenario): void {
  const refusal = latestRefusal(scenario);
  expectThat(refusal === null, `It was refused with "${refusal?.code}": ${refusal?.message}`);
}

export function expectRefused(scenario: Scenario, code?: string): NonNullable<Scenario['refusal']> {
  const refusal = latestRefusal(scenario);
  expectThat(refusal, 'It should have been refused, but it was allowed.');
  if (code !== undefined) expectSame("The refusal's code", refusal.code, code, refusal.message);
  return refusal;
}
