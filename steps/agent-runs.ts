import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { callRequestSchema } from '../src/engine/calls/request.js';
import { planOfRun } from '../src/core/plans/runs.js';
import { authenticate } from '../src/modules/access/keys.js';
import { admitCall } from '../src/engine/calls/admit.js';
import { collect } from '../src/engine/collect.js';
import { checkTools, settleReply } from '../src/engine/tools/check.js';
import { alwaysDenied } from '../src/engine/tools/denied.js';
import { expectRefused, record } from '../src/testing/actions.js';
import { agentOf, TOOL_CALL } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { expectRows } from '../src/testing/tables.js';
import { argumentsInText } from '../src/testing/tool-arguments.js';
import { contextOf } from './engine.js';
import { scenarioOf } from './world.js';

const contextOfRun = (world) => contextOf(world, world.runCaller);

/** Reads `pay`, `pay as call-1`, `shell (also Bash)`, `click of computer` and `pay with amount: 10`. */
function toolIn(world, text: string) {
  const [, name, alias, toolset, id, typed = ''] =
    /^(\S+)(?: \(also (\S+)\))?(?: of (\S+))?(?: as (\S+))?(?: with (.+))?$/.exec(text);
  const given = argumentsInText(typed, scenarioOf(world).limits);
  return { name, aliases: alias && [alias], toolset, id, arguments: given };
}

async function reply(world, asked: string[]) {
  const context = contextOfRun(world);
  const request = {
    ...callRequestSchema.parse({ plan: 'unnamed', model: 'scripted', worst_case: 0 }),
    ...planOfRun(context.caller, world.run),
  };
  const { hold } = succeeded(await admitCall(context, request));
  const tools = asked.map((text) => toolIn(world, text));
  const kept = () => ({ status: 200, headers: {}, body: '' });
  const { refused } = await settleReply(context, hold, { id: 'the-request', tools }, kept);
  record(scenarioOf(world), TOOL_CALL, refused ?? { ok: true, value: null });
}

async function check(world, asked: string, can_ask_user?: boolean) {
  const calls = asked.split('; ').map((text) => {
    const { aliases, toolset, ...call } = toolIn(world, text);
    return call;
  });
  const run = { id: world.run.id, agent: world.run.agent };
  record(scenarioOf(world), TOOL_CALL, await checkTools(contextOfRun(world), { run, calls, can_ask_user }));
}

Given('the agent works in the run {string}', function (id) {
  this.run = { id };
});

Given('its subagent {string} takes over', function (agent) {
  this.run = { id: this.run.id, agent };
});

Given('its subagent {string}, started by {string}, takes over', function (agent, parent_agent) {
  this.run = { id: this.run.id, agent, parent_agent };
});

Given('the run is under the key {string}', async function (name) {
  this.runCaller = succeeded(await authenticate(this.store, this.secrets[name]));
});

When("the model's reply asks for {string}", function (asked) {
  return reply(this, asked.split('; '));
});

When("the model's reply asks for {int} further tools", function (count) {
  return reply(
    this,
    Array.from({ length: count }, (_, index) => `tool_${index} as further-${index}`),
  );
});

When('the hook checks {string}', function (asked) {
  return check(this, asked);
});

When('the hook checks {int} further tools', function (length) {
  return check(this, Array.from({ length }, (_, index) => `tool_${index}`).join('; '));
});

When('the hook checks {string} with the user at hand', function (asked) {
  return check(this, asked, true);
});

Then('the user is asked about {string}, and no operator is', async function (rule) {
  const scenario = scenarioOf(this);
  const { details } = expectRefused(scenario, TOOL_CALL, 'confirmation_required');
  expect(details).to.deep.equal({ rules: [`tools.rules.${rule}`], ask_user: true });
  expect(await collect(scenario.driver.approvals.list())).to.deep.equal([]);
});

Then('the run counts {int} tool call(s)', async function (count) {
  const { plan } = planOfRun(contextOfRun(this).caller, { id: this.run.id });
  expect(succeeded(await scenarioOf(this).driver.plans.show(plan)).tool_calls).to.equal(count);
});

Then(/^the tool "([^"]+)" is (offered|hidden)$/, async function (name, verdict) {
  const { plan } = agentOf(scenarioOf(this)).reference;
  const hidden = succeeded(await alwaysDenied(contextOf(this), { names: [name], plan }));
  expect(hidden).to.deep.equal(verdict === 'hidden' ? [name] : []);
});
