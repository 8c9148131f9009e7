import type { TaskView } from '../../core/tasks/task.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import { collect } from '../../engine/collect.js';
import { expectMention, expectSame, expectThat } from '../expect.js';
import { latestRunOf } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { type PublishedStep, then } from '../step.js';

async function followUps(scenario: Scenario): Promise<TaskView[]> {
  latestRunOf(scenario);
  return (await collect(scenario.driver.tasks.list())).filter(({ id }) => id.startsWith('media:'));
}

async function expectCount(scenario: Scenario, count = 0): Promise<void> {
  expectSame('The number of follow-up tasks', (await followUps(scenario)).length, count);
}

async function expectQueued(scenario: Scenario, words: string, tier?: string): Promise<void> {
  const all = await followUps(scenario);
  const tiers = all.flatMap((task) => (task.prompt.startsWith(words) ? (task.tier ?? DEFAULT_TIER) : []));
  const queued = all.map(({ prompt }) => `"${prompt.split('\n', 1).join()}"`).join(', ') || 'none';
  expectThat(tiers.length > 0, `No follow-up task starts with "${words}". Those queued are: ${queued}.`);
  if (tier !== undefined && !tiers.includes(tier)) expectSame('Its tier', tiers[0], tier);
}

export const followUpSteps: PublishedStep[] = [
  then('the follow-up {string} was queued', 'the follow-up "Summarise" was queued', expectQueued),
  then(
    'the follow-up {string} was queued for the {string} tier',
    'the follow-up "Summarise" was queued for the "default" tier',
    expectQueued,
  ),
  then('{count} follow-up task(s) was/were queued', '2 follow-up tasks were queued', expectCount),
  then('no follow-up task was queued', 'no follow-up task was queued', expectCount),
  then(
    'each follow-up task mentions {string}',
    'each follow-up task mentions "Transcript of audio.flac"',
    async (scenario, words: string) => {
      const tasks = await followUps(scenario);
      expectThat(tasks.length > 0, 'No follow-up task was queued.');
      for (const { prompt } of tasks) expectMention('The task', prompt, words);
    },
  ),
];
