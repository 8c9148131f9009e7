import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { callRequestSchema } from '../src/engine/calls/request.js';
import { authenticate } from '../src/modules/access/keys.js';
import { operatorOfSecret, signIn, signOut } from '../src/modules/access/sign-in.js';
import { admitCall, settleHold } from '../src/engine/calls/admit.js';
import { collect } from '../src/engine/collect.js';
import { findPlans } from '../src/engine/console/plans.js';
import { newId } from '../src/engine/ids.js';
import { createSession } from '../src/engine/sessions/sessions.js';
import { answerApproval } from '../src/engine/tools/approvals.js';
import { settleReply } from '../src/engine/tools/check.js';
import { actionKind, expectRefused, record, resultOf } from '../src/testing/actions.js';
import { agentOf, CALL, TOOL_CALL } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { sessionOf } from '../src/testing/steps/sessions.js';
import { contextOf } from './engine.js';
import { scenarioOf } from './world.js';

const ANSWER = actionKind('answer', 'When an operator grants a request that does not exist');
const SIGN_IN = actionKind<string>('sign-in', 'When the holder of "desk" signs in to the console');

When('an operator who saw the request as {word} grants it', async function (if_status) {
  const { id } = (await collect(scenarioOf(this).driver.approvals.list())).at(-1);
  record(scenarioOf(this), ANSWER, await answerApproval(contextOf(this), 'granted', { id, if_status }));
});

When('an operator grants a request that does not exist', async function () {
  record(scenarioOf(this), ANSWER, await scenarioOf(this).driver.approvals.grant('apr_never'));
});

Then('the answer is taken', function () {
  resultOf(scenarioOf(this), ANSWER);
});

Then('the answer is turned down with {string}', function (code) {
  expectRefused(scenarioOf(this), ANSWER, code);
});

When('the holder of {string} signs in to the console', async function (key) {
  record(scenarioOf(this), SIGN_IN, await signIn(contextOf(this), this.secrets[key]));
});

Given('they sign out', function () {
  return signOut(contextOf(this), resultOf(scenarioOf(this), SIGN_IN));
});

Then('the sign-in is refused with {string}', function (code) {
  expectRefused(scenarioOf(this), SIGN_IN, code);
});

Then(/^they are (signed in|signed out)$/, async function (state) {
  const operator = await operatorOfSecret(contextOf(this), resultOf(scenarioOf(this), SIGN_IN));
  expect(operator.ok).to.equal(state === 'signed in');
});

/** The gateway makes a plan for each call that names none. */
async function callWithNoPlan(world, key: string | undefined, target: object) {
  const caller = key && succeeded(await authenticate(world.store, world.secrets[key]));
  world.lonePlan = newId('call');
  const request = callRequestSchema.parse({ plan: world.lonePlan, worst_case: '0.01', ...target });
  const outcome = await admitCall(contextOf(world, caller), { ...request, alone: true });
  record(scenarioOf(world), CALL, outcome);
  return outcome;
}

When('the agent makes a call that names no plan', async function () {
  const { hold } = succeeded(await callWithNoPlan(this, undefined, {}));
  succeeded(await settleHold(contextOf(this), hold.id, { cost: hold.amount }));
});

When('the reply to a call that names no plan asks for the tool {string}', async function (name) {
  const { hold } = succeeded(await callWithNoPlan(this, undefined, { model: 'scripted' }));
  const reply = { id: hold.id, tools: [{ name, arguments: {} }] };
  const kept = () => ({ status: 200, headers: {}, body: '' });
  const { refused } = await settleReply(contextOf(this), hold, reply, kept);
  record(scenarioOf(this), TOOL_CALL, refused ?? { ok: true, value: null });
});

Given('the agent goes on in the plan that was made for that call', function () {
  agentOf(scenarioOf(this)).reference = { plan: this.lonePlan };
});

Given("an operator stops the agent's plan", async function () {
  const scenario = scenarioOf(this);
  succeeded(await scenario.driver.plans.stop(agentOf(scenario).reference.plan));
});

Then('the plans that are listed as refused are {string}', async function (ids) {
  const { items } = await findPlans(contextOf(this), { only: 'refused' }, { limit: 100 });
  expect(items.map(({ plan }) => plan.id).join(', ')).to.equal(ids);
});

When('the holder of {string} calls {string} and names no plan', function (key, model) {
  return callWithNoPlan(this, key, { model });
});

When(
  'the holder of {string} confirms {string} in a session of its own, and calls it',
  async function (key, model) {
    const context = contextOf(this, succeeded(await authenticate(this.store, this.secrets[key])));
    const { session_id } = succeeded(await createSession(context, { model, confirm_expensive_model: true }));
    await callWithNoPlan(this, key, { session_id });
  },
);

When('the agent makes a call in the session, and names no plan', function () {
  return callWithNoPlan(this, undefined, sessionOf(scenarioOf(this)));
});

When('a session is opened on {string} with a confirmation', async function (model) {
  const { sessions } = scenarioOf(this).driver;
  this.opened = succeeded(await sessions.create({ model, confirm_expensive_model: true }));
});

Then(/^that session has (no notice|the notice "consent_required")$/, function (notice) {
  const codes = this.opened.notices.map(({ code }) => code);
  expect(codes).to.deep.equal(notice === 'no notice' ? [] : ['consent_required']);
});

Given('the plan of that request is stopped', async function () {
  const { approvals, plans } = scenarioOf(this).driver;
  succeeded(await plans.stop((await collect(approvals.list())).at(-1).plan));
});
