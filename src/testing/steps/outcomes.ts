import { existsSync } from 'node:fs';
import { expectSame, expectThat } from '../expect.js';
import { journalOf, processedJournal } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { type PublishedStep, then } from '../step.js';

/** A recording's outcome as the steps word it, with the latest run's reason. */
async function fateOf(scenario: Scenario, name: string): Promise<{ fate: string; message?: string }> {
  const journal = journalOf(scenario);
  const { header } = await journal.outputOf(name);
  const { reason_code: obstacle, message } =
    journal.latestRun?.processed.find(({ file }) => file === name) ?? {};
  if (!existsSync(journal.pathOf(name))) return { fate: 'is deleted' };
  if (!header)
    return { fate: obstacle ? `is left pending with "${obstacle}"` : 'is not processed yet', message };
  const { state, reason_code } = header._processing;
  if (state === 'failed') return { fate: `has failed with "${reason_code}"`, message };
  return { fate: `is ${state}${header.partial ? ' only in part' : ''}` };
}

async function expectFate(scenario: Scenario, name: string, expected: string): Promise<void> {
  const { fate, message = '' } = await fateOf(scenario, name);
  expectThat(fate === expected, `The recording "${name}" ${fate}. ${message}`.trim());
}

const fateStep = (fate: string): PublishedStep =>
  then(`the recording {string} ${fate}`, `the recording "audio.flac" ${fate}`, (scenario, name: string) =>
    expectFate(scenario, name, fate),
  );

const codedFateStep = (fate: string, example: string): PublishedStep =>
  then(
    `the recording {string} ${fate} {string}`,
    `the recording "audio.flac" ${fate} "${example}"`,
    (scenario, name: string, code: string) => expectFate(scenario, name, `${fate} "${code}"`),
  );

export const outcomeSteps: PublishedStep[] = [
  fateStep('is analyzed'),
  fateStep('is analyzed only in part'),
  fateStep('is empty'),
  codedFateStep('has failed with', 'corrupt_input'),
  codedFateStep('is left pending with', 'budget_exhausted'),
  fateStep('is deleted'),
  then('the recording {string} is kept', 'the recording "audio.flac" is kept', (scenario, name: string) =>
    expectThat(existsSync(processedJournal(scenario).pathOf(name)), `The recording "${name}" is deleted.`),
  ),
  then(
    'the recording {string} has {count} answer(s) on file',
    'the recording "screen.mp4" has 2 answers on file',
    async (scenario, name: string, count: number) =>
      expectSame('The number of answers', (await journalOf(scenario).outputOf(name)).rows.length, count),
  ),
];
