import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { createHoldpoint } from '../src/app/holdpoint.js';
import { authenticate } from '../src/modules/access/keys.js';
import { collect } from '../src/engine/collect.js';
import { actionKind, expectRefused, record, resultOf } from '../src/testing/actions.js';
import { succeeded } from '../src/testing/expect.js';
import { contextOf, readPhrase } from './engine.js';
import { scenarioOf } from './world.js';

const ATTEMPT = actionKind('attempt', 'When the holder of "first" tries to work in the plan "monday"');

const task = (more) => [{ prompt: 'Do the work.', ...more }];

function deeds(world, { keys, plans, tasks, sessions, approvals, calls, webhooks, checkTools }) {
  const work = (plan, parent) => checkTools({ plan, parent, calls: [{ name: 'search' }] });
  const request = async () => (await collect(scenarioOf(world).driver.approvals.list())).at(-1).id;
  async function create(input) {
    const created = await keys.create(input);
    if (created.ok) world.secrets = { ...world.secrets, [input.name]: created.value.key };
    return created;
  }
  async function openSession(plan) {
    const opened = await sessions.create({ model: 'atlas', plan });
    if (opened.ok) world.session = { session_id: opened.value.session_id };
    return opened;
  }
  return {
    'create an * key *': (role, name) => create({ name, role }),
    'create an * key * for the plan *': (role, name, plan) => create({ name, role, plan }),
    'create an * key * on the budget *': (role, name, budget) => create({ name, role, budget }),
    'create an * key * with the label * set to *': (role, name, label, value) =>
      create({ name, role, labels: { [label]: value } }),
    'revoke the key *': keys.revoke,
    'suspend the key *': keys.suspend,
    'resume the key *': keys.resume,
    'work in the plan *': work,
    'work in the plan *, a child of *': work,
    'ask to pay in the plan *': (plan) => checkTools({ plan, calls: [{ name: 'pay' }] }),
    'look at the plan *': plans.show,
    'stop the plan *': plans.stop,
    'load the plan *': (plan) => plans.load(plan, {}),
    'raise the limits of the plan *': (plan) => plans.set(plan, { max_steps: 99 }),
    "report a call's cost in the plan *": (plan) => calls.admit({ plan, model: 'atlas', worst_case: 0 }),
    'grant the request': async () => approvals.grant(await request()),
    'deny the request': async () => approvals.deny(await request()),
    'queue the task *': (id) => tasks.add(task({ id })),
    'queue the task * in the plan *': (id, plan_id) => tasks.add(task({ id, plan_id })),
    'queue the task * after *': (id, first) => tasks.add(task({ id, depends_on: [first] })),
    'queue * under the idempotency key *': (prompt, idempotency_key) =>
      tasks.add([{ prompt, idempotency_key }]),
    'cancel the task *': tasks.cancel,
    'send the message * again': webhooks.retry,
    'open a session': openSession,
    'open a session for the plan *': openSession,
    'look at the session': () => sessions.get(world.session),
  };
}

/** With no key's name, it is the owner, who holds the store itself. */
async function attempt(world, key: string | null, deed: string) {
  const caller = key ? await authenticate(world.store, world.secrets[key]) : { ok: true };
  if (!caller.ok) return caller;
  const holdpoint = createHoldpoint(() => contextOf(world, caller.value));
  return readPhrase(deeds(world, holdpoint), deed);
}

Given(/^(?:the owner|the holder of "([^"]+)") was allowed to (.+)$/, async function (key, deed) {
  succeeded(await attempt(this, key, deed));
});

When(/^(?:the owner|the holder of "([^"]+)") tries to (.+)$/, async function (key, deed) {
  record(scenarioOf(this), ATTEMPT, await attempt(this, key, deed));
});

Given('these keys:', async function (table) {
  for (const { name, role, plan } of table.hashes())
    succeeded(
      await attempt(this, null, `create an "${role}" key "${name}"${plan ? ` for the plan "${plan}"` : ''}`),
    );
});

Then('the attempt is allowed', function () {
  resultOf(scenarioOf(this), ATTEMPT);
});

Then('the attempt is refused with {string}', function (code) {
  expectRefused(scenarioOf(this), ATTEMPT, code);
});

Then('the key is on record as {word} at {string}', function (state, time) {
  expect(resultOf(scenarioOf(this), ATTEMPT)[`${state}_at`]).to.equal(new Date(time).toISOString());
});
