import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { succeeded } from '../src/testing/expect.js';
import { amendPolicy } from '../src/testing/scenario-policy.js';
import { pageText } from './console-browser.js';
import { gatewayOf, startGateway, useNewKey } from './gateway-state.js';
import { scenarioOf } from './world.js';

const engineOf = (world) => gatewayOf(world).engine;

function amend(world, change: object) {
  const scenario = scenarioOf(world);
  scenario.policy = amendPolicy(scenario.policy, change, scenario.limits);
}

async function pay(world, plan: string, cost: number, model: string, budget?: string) {
  const { calls } = engineOf(world);
  const { hold_id } = succeeded(await calls.admit({ plan, model, budget, worst_case: cost }));
  succeeded(await calls.settle(hold_id, { cost }));
}

async function askFor(world, plan: string, name: string, note: string) {
  const asked = await engineOf(world).checkTools({ plan, calls: [{ name, arguments: { note } }] });
  expect(asked).to.nested.include({ 'error.code': 'confirmation_required' });
}

Given('a console with the operator {string}', async function (name) {
  await startGateway(this);
  const model = { provider: 'main', price: { input: 3, output: 15 } };
  amend(this, {
    models: { atlas: model, sage: model },
    guardrails: { max_cost: 10, required_confirmations: ['refund'] },
  });
  await useNewKey(this, { name, role: 'operator' });
});

Given("the console's clock moves on {int} minutes", function (minutes) {
  scenarioOf(this).clock.time += minutes * 60_000;
});

Given('the plan {string} waits to run {string} with the note {string}', function (plan, name, note) {
  return askFor(this, plan, name, JSON.parse(`"${note}"`));
});

Given(
  'the plan {string} waits to run {string} with a very long note that ends in {string}',
  function (plan, name, end) {
    return askFor(this, plan, name, 'word '.repeat(1000) + end);
  },
);

Given('the plan {string} paid ${float} to {string}', function (plan, cost, model) {
  return pay(this, plan, cost, model);
});

Given(
  'the plan {string} paid ${float} to {string} from the budget {string}',
  function (plan, cost, model, budget) {
    amend(this, { budgets: { [budget]: { max_cost: 100, per: 'day' } } });
    return pay(this, plan, cost, model, budget);
  },
);

Given('the plan {string} has a ${float} call running', async function (plan, worst_case) {
  this.runningCall = succeeded(await engineOf(this).calls.admit({ plan, model: 'atlas', worst_case }));
});

When('that running call turns out to have cost ${float}', async function (cost) {
  succeeded(await engineOf(this).calls.settle(this.runningCall.hold_id, { cost }));
});

Given('the plan {string} is refused a ${float} call', async function (plan, worst_case) {
  scenarioOf(this).attempt(await engineOf(this).calls.admit({ plan, model: 'atlas', worst_case }));
});

Given(
  /^the console has (\d+) (approvals|plans|budgets|tasks|audit entries)$/,
  async function (count, things) {
    const names = Array.from({ length: Number(count) }, (_, index) => `item-${index}`);
    const { tasks, plans } = engineOf(this);
    const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };
    const entries = names.map((reason) => ({ ...entry, reason }));
    const budget = { max_cost: 1, per: 'total' };
    await {
      approvals: () => Promise.all(names.map((name) => askFor(this, 'long', 'refund', name))),
      plans: () => Promise.all(names.map((name) => pay(this, name, 1, 'atlas'))),
      budgets: () => amend(this, { budgets: Object.fromEntries(names.map((name) => [name, budget])) }),
      tasks: () => tasks.add(names.map((id) => ({ id, prompt: 'Sum up.', model: 'atlas' }))).then(succeeded),
      'audit entries': () => plans.load('long', { audit_trail: { entries } }).then(succeeded),
    }[things]();
  },
);

Then('the only approval is {string}', async function (status) {
  const statuses = [];
  for await (const approval of engineOf(this).approvals.list()) statuses.push(approval.status);
  expect(statuses).to.deep.equal([status]);
});

Then('the page gives the reason that the agent was given', function () {
  expect(pageText(this)).to.contain(scenarioOf(this).refusal.message);
});
