import { NOTIFY_EVENTS } from '../../modules/notify/domain/receiver.js';
import type { WebhookView } from '../../modules/notify/outbox.js';
import { suggestion } from '../../core/suggest.js';
import { collect } from '../../engine/collect.js';
import type { BudgetAlert } from '../../modules/alerts/domain/alerts.js';
import { expectSame, expectThat } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';

// A scenario sends nothing, so its outbox has everything that production would have sent.

async function outboxFor(scenario: Scenario, event: string): Promise<WebhookView[]> {
  expectThat(
    NOTIFY_EVENTS.some((known) => known === event),
    `There is no event "${event}". The events are: ${NOTIFY_EVENTS.join(', ')}.`,
  );
  return (await collect(scenario.driver.webhooks.list())).filter(({ type }) => type === event);
}

async function timesTold(scenario: Scenario, name: string, event: string): Promise<number> {
  const names = scenario.policy.policy.notify.map(({ url_env }) => url_env);
  expectThat(names.includes(name), `No entry of notify has the url_env "${name}".${suggestion(name, names)}`);
  return (await outboxFor(scenario, event)).filter(({ receiver }) => receiver === name).length;
}

const expectTimes = async (scenario: Scenario, name: string, event: string, times = 0): Promise<void> =>
  expectSame(`The number of "${event}" messages for ${name}`, await timesTold(scenario, name, event), times);

/** What each message says, once however many receivers get it. */
async function messagesAbout(scenario: Scenario, event: string): Promise<object[]> {
  const outbox = await outboxFor(scenario, event);
  expectThat(
    scenario.policy.policy.notify.some(({ events }) => events.some((listed) => listed === event)),
    `Nobody is told of ${event}. Add a receiver for ${event} under notify.`,
  );
  return [...new Map(outbox.map(({ id, data }) => [id.slice(0, id.lastIndexOf('-')), data])).values()];
}

const alertsOf = (scenario: Scenario) => messagesAbout(scenario, 'budget.alert') as Promise<BudgetAlert[]>;

export const notifySteps: StepGroup = ({ Then, step, also }) => {
  Then(
    'the receiver {holdpoint-string} is told of {holdpoint-string}',
    step('OPS_URL', 'approval.requested', async (scenario, name: string, event: string) =>
      expectThat((await timesTold(scenario, name, event)) > 0, `${name} is not told of "${event}".`),
    ),
  );
  Then(
    'the receiver {holdpoint-string} is told of {holdpoint-string} {holdpoint-count} time(s)',
    step('OPS_URL', 'budget.alert', '2', expectTimes),
  );
  Then(
    'the receiver {holdpoint-string} is not told of {holdpoint-string}',
    also('OPS_URL', 'task.failed', expectTimes),
  );
  Then(
    'the message about {holdpoint-string} says:',
    step('plan.stopped', '| plan |\n| monday |', async (scenario, event: string, table: Table) =>
      expectRows(`The message about "${event}"`, await messagesAbout(scenario, event), table),
    ),
  );
  Then(
    'nobody is told of anything',
    step(async (scenario) => {
      const outbox = await collect(scenario.driver.webhooks.list());
      const messages = outbox.map(({ type, receiver }) => `${type} for ${receiver}`);
      expectSame('The list of messages', messages, []);
    }),
  );
  Then(
    'the budget {holdpoint-string} has alerted at {holdpoint-count} percent',
    step('company', '80', async (scenario, name: string, percent: number) => {
      const fired = (await alertsOf(scenario)).flatMap((alert) =>
        alert.budget === name ? alert.percent : [],
      );
      const others = fired.length > 0 ? `only at ${fired.join(', ')} percent` : 'not at all';
      expectThat(
        fired.includes(percent),
        `The budget "${name}" should have alerted at ${percent} percent, but did so ${others}.`,
      );
    }),
  );
  Then(
    'the alerts are:',
    step('| budget | percent | value |\n| customer_day | 80 | anna |', async (scenario, table: Table) =>
      expectRows('The list of alerts', await alertsOf(scenario), table),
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
