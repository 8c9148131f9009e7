import { existsSync } from 'node:fs';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import type { TaskView } from '../../modules/tasks/domain/task.js';
import type { ExportedEntry } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import { expectMention, expectSame, expectThat, succeeded } from '../expect.js';
import { journalOf, latestRunOf, openJournal, processedJournal } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { SLOW, type StepGroup } from '../step.js';

async function expectBlockers(scenario: Scenario, expected = 'nothing'): Promise<void> {
  const { blockers } = await journalOf(scenario).status();
  const actual = blockers.map(({ detail }) => detail).join(', ') || 'nothing';
  expectSame('What blocks the day', actual, expected, scenario.refusal?.message);
}

export const journalSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given(
    "the observer's key has the budget {holdpoint-string}",
    SLOW,
    step('recordings', async (scenario, budget: string) => {
      const name = (await openJournal(scenario)).segment.key;
      succeeded(await scenario.driver.keys.create({ name, role: 'observer', budget }));
    }),
  );

  When(
    'the journal was/is processed( again)',
    SLOW,
    step((scenario) => journalOf(scenario).process()),
  );
  When(
    'an operator asks for a redo',
    SLOW,
    step((scenario) => journalOf(scenario).process({ redo: true })),
  );
  When(
    '{holdpoint-count} runs process the journal at once',
    SLOW,
    step('2', (scenario, runs: number) => journalOf(scenario).process({ runs })),
  );

  Then(
    'that run asked no model and changed no file',
    step((scenario) => {
      const { asked, changed } = latestRunOf(scenario);
      expectSame('The number of calls', asked, 0);
      expectThat(changed.length === 0, `It changed ${changed.join(', ')}.`);
    }),
  );
  Then(
    "the segment's status is {holdpoint-string}",
    step('audio=analyzed, screen=empty', async (scenario, expected: string) => {
      const [kinds = {}] = Object.values((await journalOf(scenario).status()).segments);
      const pairs = Object.entries(kinds).map((pair) => pair.join('='));
      const wanted = expected.split(/\s*,\s*/);
      expectSame('The status', pairs.sort().join(', '), wanted.sort().join(', '));
    }),
  );
  Then('nothing blocks the day', step(expectBlockers));
  Then('the day is blocked by {holdpoint-string}', step('screen=pending', expectBlockers));
  Then(
    'the day lists only {holdpoint-string} as {holdpoint-string}',
    step('audio.flac', 'failed', async (scenario, names: string, list: string) => {
      expectThat(
        list === 'failed' || list === 'empty' || list === 'partial',
        'A day lists recordings as "failed", "empty" or "partial".',
      );
      const listed = (await journalOf(scenario).status())[list];
      expectSame(`The list of ${list} recordings`, listed.map(({ file }) => file).join(', '), names);
    }),
  );
};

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

const hasFate = (fate: string) => (scenario: Scenario, name: string, code?: string) =>
  expectFate(scenario, name, code === undefined ? fate : `${fate} "${code}"`);

const unheardCheck =
  (expected: boolean) =>
  async (scenario: Scenario, name: string): Promise<void> => {
    const { header } = await processedJournal(scenario).outputOf(name);
    expectThat(header !== undefined, `The recording "${name}" has no outcome. ${lastWordOn(scenario, name)}`);
    expectSame(`Whether "${name}" has speech left unheard`, header?.speech_unheard ?? false, expected);
  };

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

const NOTHING = '0.00';

async function allowedEvents(scenario: Scenario, name: string, event: string): Promise<ExportedEntry[]> {
  const entries = await collect(scenario.driver.audit.export(processedJournal(scenario).planOf(name)));
  return entries.filter(({ event_type, result }) => event_type === event && result === 'allowed');
}

/** A recording that reached no model has no plan. */
async function countersOf(scenario: Scenario, name: string): Promise<{ steps: number; spent: string }> {
  const plan = await scenario.driver.plans.show(processedJournal(scenario).planOf(name));
  return plan.ok ? plan.value : { steps: 0, spent: NOTHING };
}

function lastWordOn(scenario: Scenario, name: string): string {
  const end = latestRunOf(scenario).processed.find(({ file }) => file === name);
  return end ? `The run left it ${end.state} (${end.reason_code}). ${end.message ?? ''}` : '';
}

async function expectModels(scenario: Scenario, name: string, expected = 'no model'): Promise<void> {
  const models = new Set((await allowedEvents(scenario, name, 'call')).map(({ context }) => context?.model));
  const actual = [...models].map(String).join(', ') || 'no model';
  expectSame(`Where "${name}" went`, actual, expected, lastWordOn(scenario, name));
}

async function expectCost(scenario: Scenario, name: string, amount: string): Promise<void> {
  const { spent } = await countersOf(scenario, name);
  expectSame(`The cost of "${name}"`, spent, amount, lastWordOn(scenario, name));
}

export const outcomeSteps: StepGroup = ({ Then, step, also }) => {
  Then('the recording {holdpoint-string} is analyzed', step('audio.flac', hasFate('is analyzed')));
  Then(
    'the recording {holdpoint-string} is analyzed only in part',
    step('audio.flac', hasFate('is analyzed only in part')),
  );
  Then('the recording {holdpoint-string} is empty', step('audio.flac', hasFate('is empty')));
  Then(
    'the recording {holdpoint-string} has failed with {holdpoint-string}',
    step('audio.flac', 'corrupt_input', hasFate('has failed with')),
  );
  Then(
    'the recording {holdpoint-string} is left pending with {holdpoint-string}',
    step('audio.flac', 'budget_exhausted', hasFate('is left pending with')),
  );
  Then('the recording {holdpoint-string} is deleted', step('audio.flac', hasFate('is deleted')));
  Then(
    'the recording {holdpoint-string} is kept',
    step('audio.flac', (scenario, name: string) =>
      expectThat(existsSync(processedJournal(scenario).pathOf(name)), `The recording "${name}" is deleted.`),
    ),
  );
  Then('the recording {holdpoint-string} has speech left unheard', step('meeting.mp4', unheardCheck(true)));
  Then(
    'the recording {holdpoint-string} has no speech left unheard',
    step('meeting.mp4', unheardCheck(false)),
  );
  Then(
    'the recording {holdpoint-string} has {holdpoint-count} answer(s) on file',
    step('screen.mp4', '2', async (scenario, name: string, count: number) =>
      expectSame('The number of answers', (await journalOf(scenario).outputOf(name)).rows.length, count),
    ),
  );

  Then(
    'the recording {holdpoint-string} was sent to {holdpoint-string}',
    step('audio.flac', 'scribe', expectModels),
  );
  Then('the recording {holdpoint-string} was sent to no model', step('audio.flac', expectModels));
  Then(
    'the recording {holdpoint-string} has cost {holdpoint-money}',
    step('audio.flac', '$0.03', expectCost),
  );
  Then(
    'the recording {holdpoint-string} was paid for once',
    step('audio.flac', async (scenario, name: string) => {
      const settled = await allowedEvents(scenario, name, 'settlement');
      const charges = settled.filter(({ context }) => context?.cost !== NOTHING);
      expectSame('The number of charges', charges.length, 1, lastWordOn(scenario, name));
    }),
  );
  Then(
    'the recording {holdpoint-string} has taken {holdpoint-count} step(s)',
    step('screen.mp4', '2', async (scenario, name: string, steps: number) =>
      expectSame('The number of steps', (await countersOf(scenario, name)).steps, steps),
    ),
  );
  Then(
    'nothing was paid',
    step(async (scenario) => {
      for (const name of processedJournal(scenario).names) await expectCost(scenario, name, NOTHING);
    }),
  );
  Then(
    'the models were asked {holdpoint-count} time(s) in all',
    step('2', (scenario, count: number) =>
      expectSame('The number of calls', processedJournal(scenario).models.asked, count),
    ),
  );

  Then('the follow-up {holdpoint-string} was queued', step('Summarise', expectQueued));
  Then(
    'the follow-up {holdpoint-string} was queued for the {holdpoint-string} tier',
    step('Summarise', 'default', expectQueued),
  );
  Then('{holdpoint-count} follow-up task(s) was/were queued', step('2', expectCount));
  Then('no follow-up task was queued', also(expectCount));
  Then(
    'each follow-up task mentions {holdpoint-string}',
    step('Transcript of audio.flac', async (scenario, words: string) => {
      const tasks = await followUps(scenario);
      expectThat(tasks.length > 0, 'No follow-up task was queued.');
      for (const { prompt } of tasks) expectMention('The task', prompt, words);
    }),
  );
};
