import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { collect } from '../src/engine/collect.js';
import { succeeded } from '../src/testing/expect.js';
import { amendPolicy } from '../src/testing/scenario-policy.js';
import { go, pageText } from './console-browser.js';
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

Given('the plan {string} runs {string} with the note {string}', async function (plan, name, note) {
  succeeded(await engineOf(this).checkTools({ plan, calls: [{ name, arguments: { note } }] }));
});

Given('the plan {string} is a child of {string}', async function (plan, parent) {
  succeeded(await engineOf(this).checkTools({ plan, parent, calls: [{ name: 'search' }] }));
});

Given('each plan may run for {int} seconds', function (max_seconds) {
  amend(this, { guardrails: { max_seconds } });
});

async function askAs(world, name: string, model: string, plan: string) {
  await useNewKey(world, { name, role: 'agent' });
  const { server, headers } = gatewayOf(world);
  const reply = await fetch(`${server.url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: headers.authorization, 'x-holdpoint-plan': plan },
    body: JSON.stringify({ model, max_tokens: 100, messages: [{ role: 'user', content: 'Hello.' }] }),
  });
  await reply.text();
}

Given('the agent {string} has asked {string} in the plan {string}', function (name, model, plan) {
  return askAs(this, name, model, plan);
});

Given('the agent {string} paid ${float} in the plan {string}', async function (name, cost, plan) {
  gatewayOf(this).providers.main.script({
    text: 'Hello.',
    usage: { input: Math.round((cost * 1e6) / 3), output: 0 },
  });
  await askAs(this, name, 'atlas', plan);
});

async function payAsTeam(world, team: string, cost: number) {
  const { calls } = engineOf(world);
  const { hold_id } = succeeded(
    await calls.admit({ plan: team, model: 'atlas', labels: { team }, worst_case: cost }),
  );
  succeeded(await calls.settle(hold_id, { cost }));
}

Given('the team {string} paid ${float}', function (team, cost) {
  return payAsTeam(this, team, cost);
});

Given('{int} more teams paid ${float} each', async function (count, cost) {
  for (let index = 0; index < count; index++) await payAsTeam(this, `team-${index}`, cost);
});

Given('the task {string} has failed', async function (id) {
  const { tasks } = engineOf(this);
  succeeded(await tasks.add([{ id, prompt: 'Sum up.', model: 'atlas' }]));
  const { createWorker } = await import('../src/modules/tasks/worker.js');
  const { policy, clock, limits } = scenarioOf(this);
  const context = { policy: policy.policy, store: this.store, clock, limits, caller: { name: 'worker' } };
  const run = () => Promise.reject(new Error('The file is missing.'));
  expect(await createWorker(() => context, { run, max_attempts: 1 }).runDue()).to.include({ failed: 1 });
});

Given('the browser opens the link to the only approval', async function () {
  const [{ id }] = await collect<{ id: string }>(engineOf(this).approvals.list());
  await go(this, `/console/approvals/${id}`);
});

Then('the only approval is {string}', async function (status) {
  const statuses = [];
  for await (const approval of engineOf(this).approvals.list()) statuses.push(approval.status);
  expect(statuses).to.deep.equal([status]);
});

Then('the page gives the reason that the agent was given', function () {
  expect(pageText(this)).to.contain(scenarioOf(this).refusal.message);
});
