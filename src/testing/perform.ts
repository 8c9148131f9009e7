import { assert } from 'chai';
import { expectThat } from './expect.js';
import { matchStep } from './match.js';
import { noteNames } from './names.js';
import { nearestExample } from './phrases.js';
import type { Scenario } from './scenario.js';
import type { PublishedStep, Table } from './step.js';

/** How many values a step takes: its parameters, and its table or text block. */
export function arityOf({ expression, example }: PublishedStep): number {
  return (expression.match(/\{[\w-]+\}/g)?.length ?? 0) + (example.includes('\n') ? 1 : 0);
}

/** Every published step runs through here, so that each is under the rules against a false pass. */
export function perform(scenario: Scenario, step: PublishedStep, values: unknown[]): Promise<void> {
  const { example } = step;
  const blockType = example.includes('\n"""') ? 'string' : 'object';
  // Thrown at once: where the block is missing, Cucumber would complain of a promise beside its callback.
  expectThat(
    values.length === arityOf(step) && (!example.includes('\n') || typeof values.at(-1) === blockType),
    `Write this step like so:\n${example}`,
  );
  return runChecked(scenario, step, values);
}

async function runChecked(scenario: Scenario, step: PublishedStep, values: unknown[]): Promise<void> {
  const { keyword } = step;
  noteNames(scenario, step, values);
  scenario.running = keyword;
  scenario.keywords.push(keyword);
  try {
    await step.run(scenario, ...(values as never[]));
  } finally {
    scenario.running = undefined;
  }
}

function tableOf(rows: string[][]): Table {
  const [columns = [], ...body] = rows;
  return {
    raw: () => rows,
    hashes: () => body.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at] ?? '']))),
  };
}

export function performText(scenario: Scenario, text: string, block?: string | string[][]): Promise<void> {
  const match = matchStep(text);
  if (!match) assert.fail(`No published step reads "${text}". The nearest is:\n  ${nearestExample(text)}`);
  if (block !== undefined) match.values.push(typeof block === 'string' ? block : tableOf(block));
  return perform(scenario, match.step, match.values);
}
