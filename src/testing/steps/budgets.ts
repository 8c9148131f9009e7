import { dollars, money } from '../../core/money.js';
import { collect } from '../../engine/collect.js';
import { expectRefused } from '../actions.js';
import { CALL } from '../agent.js';
import { expectSame } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup } from '../step.js';

/** What is neither spent nor held. */
async function expectLeft(scenario: Scenario, name: string, amount: string, value?: string): Promise<void> {
  const { each, max_cost } = scenario.policy.policy.budgets.get(name) ?? {};
  if (max_cost === undefined) throw new Error(`The policy has no budget "${name}" with a max_cost.`);
  if (each === undefined && value !== undefined)
    throw new Error(`The budget "${name}" has no "each". Leave out: for "${value}"`);
  if (each !== undefined && value === undefined)
    throw new Error(`Each ${each} has its own budget "${name}". Say whose, as in: left for "anna"`);
  const rows = await collect(scenario.driver.budgets.list());
  const { spent = '0', held = '0' } =
    rows.find((row) => row.name === name && row.value === (value ?? null)) ?? {};
  const left = money(max_cost) - money(spent) - money(held);
  expectSame('The money left', dollars(left > 0n ? left : 0n), amount);
}

export const budgetSteps: StepGroup = ({ Then, step }) => {
  Then('the budget {holdpoint-string} has {holdpoint-money} left', step('company', '$0.50', expectLeft));
  Then(
    'the budget {holdpoint-string} has {holdpoint-money} left for {holdpoint-string}',
    step('customer_day', '$0.50', 'anna', expectLeft),
  );
  Then(
    'the call is refused by the budget {holdpoint-string}',
    step('company', (scenario, name: string) => {
      const { details, message } = expectRefused(scenario, CALL);
      expectSame(`The budget that refused (${message})`, details?.budget, name);
    }),
  );
  Then(
    'the call is rate limited for {holdpoint-duration}',
    step('45 seconds', (scenario, seconds: number) =>
      expectSame(
        'The wait in seconds',
        expectRefused(scenario, CALL, 'rate_limited').details?.retry_after_seconds,
        seconds,
      ),
    ),
  );
};
