import type { ExportedEntry } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import { expectSame } from '../expect.js';
import { latestRunOf, processedJournal } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { type PublishedStep, then } from '../step.js';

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

export const mediaSpendingSteps: PublishedStep[] = [
  then(
    'the recording {string} was sent to {string}',
    'the recording "audio.flac" was sent to "scribe"',
    expectModels,
  ),
  then(
    'the recording {string} was sent to no model',
    'the recording "audio.flac" was sent to no model',
    expectModels,
  ),
  then('the recording {string} has cost {money}', 'the recording "audio.flac" has cost $0.03', expectCost),
  then(
    'the recording {string} was paid for once',
    'the recording "audio.flac" was paid for once',
    async (scenario, name: string) => {
      const settled = await allowedEvents(scenario, name, 'settlement');
      const charges = settled.filter(({ context }) => context?.cost !== NOTHING);
      expectSame('The number of charges', charges.length, 1, lastWordOn(scenario, name));
    },
  ),
  then(
    'the recording {string} has taken {count} step(s)',
    'the recording "screen.mp4" has taken 2 steps',
    async (scenario, name: string, steps: number) =>
      expectSame('The number of steps', (await countersOf(scenario, name)).steps, steps),
  ),
  then('nothing was paid', 'nothing was paid', async (scenario) => {
    for (const name of processedJournal(scenario).names) await expectCost(scenario, name, NOTHING);
  }),
  then(
    'the models were asked {count} time(s) in all',
    'the models were asked 2 times in all',
    (scenario, count: number) =>
      expectSame('The number of calls', processedJournal(scenario).models.asked, count),
  ),
];
