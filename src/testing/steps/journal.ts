import { existsSync } from 'node:fs';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import type { TaskView } from '../../core/tasks/task.js';
import type { ExportedEntry } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import { expectMention, expectSame, expectThat, succeeded } from '../expect.js';
import { journalOf, latestRunOf, openJournal, processedJournal } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { given, type PublishedStep, slow, then, when } from '../step.js';

async function expectBlockers(scenario: Scenario, expected = 'nothing'): Promise<void> {
  const { blockers } = await journalOf(scenario).status();
  const actual = blockers.map(({ detail }) => detail).join(', ') || 'nothing';
  expectSame('What blocks the day', actual, expected, scenario.refusal?.message);
}

export const journalSteps: PublishedStep[] = [
  given('the observer\'s key has the budget "recordings"', async (scenario, budget: string) => {
    const name = (await openJournal(scenario)).segment.key;
    succeeded(await scenario.driver.keys.create({ name, role: 'observer', budget }));
  }),

  when('the journal is/was processed( again)', 'the journal is processed', (scenario) =>
    journalOf(scenario).process(),
  ),
  when('an operator asks for a redo', (scenario) => journalOf(scenario).process({ redo: true })),
  when('2 runs process the journal at once', (scenario, runs: number) =>
    journalOf(scenario).process({ runs }),
  ),

  then('that run asked no model and changed no file', (scenario) => {
    const { asked, changed } = latestRunOf(scenario);
    expectSame('The number of calls', asked, 0);
    expectThat(changed.length === 0, `It changed ${changed.join(', ')}.`);
  }),
  then('the segment\'s status is "audio=analyzed, screen=empty"', async (scenario, expected: string) => {
    const [kinds = {}] = Object.values((await journalOf(scenario).status()).segments);
    const pairs = Object.entries(kinds).map((pair) => pair.join('='));
    const wanted = expected.split(/\s*,\s*/);
    expectSame('The status', pairs.sort().join(', '), wanted.sort().join(', '));
  }),
  then('nothing blocks the day', expectBlockers),
  then('the day is blocked by "screen=pending"', expectBlockers),
  then('the day lists only "audio.flac" as "failed"', async (scenario, names: string, list: string) => {
    expectThat(
      list === 'failed' || list === 'empty' || list === 'partial',
      'A day lists recordings as "failed", "empty" or "partial".',
    );
    const listed = (await journalOf(scenario).status())[list];
    expectSame(`The list of ${list} recordings`, listed.map(({ file }) => file).join(', '), names);
  }),
].map(slow);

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

export const outcomeSteps: PublishedStep[] = [
  fateStep('is analyzed'),
  fateStep('is analyzed only in part'),
  fateStep('is empty'),
  codedFateStep('has failed with', 'corrupt_input'),
  codedFateStep('is left pending with', 'budget_exhausted'),
  fateStep('is deleted'),
  then('the recording "audio.flac" is kept', (scenario, name: string) =>
    expectThat(existsSync(processedJournal(scenario).pathOf(name)), `The recording "${name}" is deleted.`),
  ),
  then(
    'the recording {string} has {count} answer(s) on file',
    'the recording "screen.mp4" has 2 answers on file',
    async (scenario, name: string, count: number) =>
      expectSame('The number of answers', (await journalOf(scenario).outputOf(name)).rows.length, count),
  ),

  then('the recording "audio.flac" was sent to "scribe"', expectModels),
  then('the recording "audio.flac" was sent to no model', expectModels),
  then('the recording "audio.flac" has cost $0.03', expectCost),
  then('the recording "audio.flac" was paid for once', async (scenario, name: string) => {
    const settled = await allowedEvents(scenario, name, 'settlement');
    const charges = settled.filter(({ context }) => context?.cost !== NOTHING);
    expectSame('The number of charges', charges.length, 1, lastWordOn(scenario, name));
  }),
  then(
    'the recording {string} has taken {count} step(s)',
    'the recording "screen.mp4" has taken 2 steps',
    async (scenario, name: string, steps: number) =>
      expectSame('The number of steps', (await countersOf(scenario, name)).steps, steps),
  ),
  then('nothing was paid', async (scenario) => {
    for (const name of processedJournal(scenario).names) await expectCost(scenario, name, NOTHING);
  }),
  then(
    'the models were asked {count} time(s) in all',
    'the models were asked 2 times in all',
    (scenario, count: number) =>
      expectSame('The number of calls', processedJournal(scenario).models.asked, count),
  ),

  then('the follow-up "Summarise" was queued', expectQueued),
  then('the follow-up "Summarise" was queued for the "default" tier', expectQueued),
  then('{count} follow-up task(s) was/were queued', '2 follow-up tasks were queued', expectCount),
  then('no follow-up task was queued', expectCount),
  then('each follow-up task mentions "Transcript of audio.flac"', async (scenario, words: string) => {
    const tasks = await followUps(scenario);
    expectThat(tasks.length > 0, 'No follow-up task was queued.');
    for (const { prompt } of tasks) expectMention('The task', prompt, words);
  }),
];
