import { FIGURES } from '../../engine/spend/report.js';
import type { TimeRange } from '../../engine/time-range.js';
import type { CallReport } from '../../gateway/self-reported.js';
import { actionKind, isRefused, record, resultOf } from '../actions.js';
import { earlier, expectSame, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';
import { historyOf } from './audit.js';
import { fieldsIn, runningHold } from './calls.js';

const PRICING = actionKind<string>('pricing', 'When "atlas" reports this usage:');
const CORRECTION = actionKind('correction', 'When an operator corrects the charge to $0.10 because "A typo"');

async function endCall(scenario: Scenario, report: CallReport = {}): Promise<void> {
  succeeded(await scenario.driver.calls.settle(runningHold(scenario), report));
}

async function latestCharge(scenario: Scenario): Promise<{ cost: unknown; estimated: unknown }> {
  const entry = (await historyOf(scenario)).findLast(({ context }) => context?.cost !== undefined);
  const { context } = earlier(entry, 'When the agent makes a call');
  return { cost: context?.cost, estimated: context?.estimated };
}

const isCharged = (estimated: boolean) => async (scenario: Scenario, cost: string) =>
  expectSame('The charge', await latestCharge(scenario), { cost, estimated });

/** The table's other columns say what the figures are grouped by. */
async function expectSpend({ driver }: Scenario, table: Table, range?: TimeRange): Promise<void> {
  const by = table.raw()[0]?.filter((column) => !FIGURES.includes(column));
  expectRows('The spend', succeeded(await driver.spend({ ...range, by })).rows, table);
}

const USAGE = '| prompt_tokens | 10000 |\n| prompt_tokens_details.cached_tokens | 9000 |';
const SPEND = '| day | model | calls | cost | estimated |\n| 2026-03-02 | atlas | 2 | $1.20 | $1.00 |';

export const chargeSteps: StepGroup = ({ When, Then, step }) => {
  When(
    'the running call ends at a cost of {holdpoint-money}',
    step('$0.40', (scenario, cost: string) => endCall(scenario, { cost })),
  );
  When(
    'the running call ends after {holdpoint-count} tokens in and {holdpoint-count} out',
    step('900', '100', (scenario, input_tokens: number, output_tokens: number) =>
      endCall(scenario, { usage: { input_tokens, output_tokens } }),
    ),
  );
  When(
    'the running call ends with this usage:',
    step(`${USAGE}\n| completion_tokens | 100 |`, (scenario, table: Table) =>
      endCall(scenario, { usage: fieldsIn(scenario, table) }),
    ),
  );
  When('the running call ends without saying what it used', step(endCall));
  When(
    'the running call fails at no cost',
    step(async (scenario) => succeeded(await scenario.driver.calls.release(runningHold(scenario)))),
  );
  When(
    'the running call shows that it is alive',
    step(async (scenario) => succeeded(await scenario.driver.calls.renew(runningHold(scenario)))),
  );
  Then('the call is charged {holdpoint-money}', step('$0.02', isCharged(false)));
  Then('the call is charged an estimate of {holdpoint-money}', step('$0.02', isCharged(true)));
  Then(
    'the latest charge is marked as estimated',
    step(async (scenario) =>
      expectSame('Whether it is estimated', (await latestCharge(scenario)).estimated, true),
    ),
  );

  When(
    'an operator corrects the charge to {holdpoint-money} because {holdpoint-string}',
    step('$0.10', 'Invoice 42', async (scenario, cost: string, reason: string) => {
      const corrected = await scenario.driver.charges.correct(runningHold(scenario), { cost, reason });
      record(scenario, CORRECTION, corrected);
    }),
  );
  Then('the correction is refused with {holdpoint-string}', step('conflict', isRefused(CORRECTION)));

  When(
    '{holdpoint-string} reports this usage:',
    step('atlas', USAGE, async (scenario, model: string, table: Table) => {
      record(scenario, PRICING, await scenario.driver.cost(model, fieldsIn(scenario, table)));
    }),
  );
  Then(
    'it costs {holdpoint-money}',
    step('$0.0057', (scenario, amount: string) =>
      expectSame('The cost', resultOf(scenario, PRICING), amount),
    ),
  );
  Then('the pricing is refused with {holdpoint-string}', step('price_unknown', isRefused(PRICING)));

  Then('the spend is:', step(SPEND, expectSpend));
  Then(
    'the spend from {holdpoint-string} until {holdpoint-string} is:',
    step('2026-03-01', '2026-04-01', SPEND, (scenario, since: string, until: string, table: Table) =>
      expectSpend(scenario, table, { since, until }),
    ),
  );
};
