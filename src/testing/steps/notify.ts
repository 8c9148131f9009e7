import { NOTIFY_EVENTS } from '../../modules/notify/domain/receiver.js';
import { suggestion } from '../../core/suggest.js';
import { collect } from '../../engine/collect.js';
import type { BudgetAlert } from '../../core/budgets/view.js';
import { expectSame, expectThat } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';

// A scenario sends nothing, so its outbox has everything that production would have sent.

async function timesTold(scenario: Scenario, name: string, event: string): Promise<number> {
  const names = scenario.policy.policy.notify.map(({ url_env }) => url_env);
  expectThat(names.includes(name), `No entry of notify has the url_env "${name}".${suggestion(name, names)}`);
  expectThat(
    NOTIFY_EVENTS.some((known) => known === event),
    `There is no event "${event}". The events are: ${NOTIFY_EVENTS.join(', ')}.`,
  );
  const outbox = await collect(scenario.driver.webhooks.list());
  return outbox.filter(({ receiver, type }) => receiver === name && type === event).length;
}

const expectTimes = async (scenario: Scenario, name: string, event: string, times: number): Promise<void> =>
  expectSame(`The number of "${event}" messages for ${name}`, await timesTold(scenario, name, event), times);

/** Those that somebody is told of, each once however many are. */
async function alertsOf(scenario: Scenario): Promise<BudgetAlert[]> {
  expectThat(
    scenario.policy.policy.notify.some(({ events }) => events.includes('budget.alert')),
    'Nobody is told of alerts. Add a receiver for budget.alert under notify.',
  );
  const alerts = new Map<string, BudgetAlert>();
  for await (const { id, type, data } of scenario.driver.webhooks.list())
    if (type === 'budget.alert') alerts.set(id.slice(0, id.lastIndexOf('-')), data);
  return [...alerts.values()];
}

export const notifySteps: StepGroup = ({ Then, step }) => {
  Then(
    'the receiver {holdpoint-string} is told of {holdpoint-string}',
    step(
      'the receiver "OPS_URL" is told of "approval.requested"',
      async (scenario, name: string, event: string) =>
        expectThat((await timesTold(scenario, name, event)) > 0, `${name} is not told of "${event}".`),
    ),
  );
  Then(
    'the receiver {holdpoint-string} is told of {holdpoint-string} {holdpoint-count} time(s)',
    step('the receiver "OPS_URL" is told of "budget.alert" 2 times', expectTimes),
  );
  Then(
    'the receiver {holdpoint-string} is not told of {holdpoint-string}',
    step('the receiver "OPS_URL" is not told of "task.failed"', (scenario, name: string, event: string) =>
      expectTimes(scenario, name, event, 0),
    ),
  );
  Then(
    'nobody is told of anything',
    step(async (scenario) => {
      const outbox = await collect(scenario.driver.webhooks.list());
      expectSame(
        'The list of messages',
        outbox.map(({ type, receiver }) => `${type} for ${receiver}`),
        [],
      );
    }),
  );
  Then(
    'the budget {holdpoint-string} has alerted at {holdpoint-count} percent',
    step(
      'the budget "company" has alerted at 80 percent',
      async (scenario, name: string, percent: number) => {
        const fired = (await alertsOf(scenario)).flatMap((alert) =>
          alert.budget === name ? alert.percent : [],
        );
        const others = fired.length > 0 ? `only at ${fired.join(', ')} percent` : 'not at all';
        expectThat(
          fired.includes(percent),
          `The budget "${name}" should have alerted at ${percent} percent, but did so ${others}.`,
        );
      },
    ),
  );
  Then(
    'the alerts are:',
    step(
      'the alerts are:\n| budget | percent | value |\n| customer_day | 80 | anna |',
      async (scenario, table: Table) => expectRows('The list of alerts', await alertsOf(scenario), table),
    ),
  );
  Then(
    'there is no alert',
    step(async (scenario) => {
      const alerts = (await alertsOf(scenario)).map(({ budget, percent }) => `${budget} at ${percent}%`);
      expectSame('The list of alerts', alerts, []);
    }),
  );
};
