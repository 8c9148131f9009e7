import { CucumberExpression, ParameterType, ParameterTypeRegistry } from '@cucumber/cucumber-expressions';
import { defineParameterTypes } from './parameters.js';
import { PUBLISHED_STEPS } from './phrases.js';
import type { PublishedStep } from './step.js';

const registry = new ParameterTypeRegistry();
defineParameterTypes(({ name, regexp, transformer }) =>
  registry.defineParameterType(new ParameterType(name, regexp, null, transformer, false)),
);
const expressions: CucumberExpression[] = [];
/** Each phrase's plain first words. They rule most phrases out, which are then never compiled. */
const starts = PUBLISHED_STEPS.map(({ expression }) => /^(?:[\w']+ )*/.exec(expression)?.[0] ?? '');

/** The published step that reads like this, with the values of its parameters. */
export function matchStep(text: string): { step: PublishedStep; values: unknown[] } | undefined {
  for (const [index, step] of PUBLISHED_STEPS.entries()) {
    if (!text.startsWith(starts[index] ?? '')) continue;
    const match = (expressions[index] ??= new CucumberExpression(step.expression, registry)).match(text);
    if (match) return { step, values: match.map((value) => value.getValue<unknown>(null)) };
  }
  return undefined;
}

export interface WrittenStep {
  readonly text: string;
  /** Gherkin's name for the keyword that it follows. */
  readonly type?: string;
}

/**
 * Why a scenario with these steps could not fail, if so. A published step is a check if it was defined as one,
 * and a team's own step if it is written as one.
 */
export function missingCheck(steps: readonly WrittenStep[]): string | undefined {
  const followsThen = ({ type = '' }: WrittenStep): boolean => ['Outcome', 'Unknown'].includes(type);
  function isCheck(step: WrittenStep): boolean {
    const published = matchStep(step.text);
    return published ? published.step.keyword === 'Then' : followsThen(step);
  }
  if (steps.findLast(isCheck)) return undefined;
  const posing = steps.find(followsThen);
  return posing
    ? `This scenario checks nothing: "${posing.text}" does something, and asserts nothing. Add a Then step that says what should come of it.`
    : 'This scenario has no Then step, so it checks nothing. Add one.';
}
