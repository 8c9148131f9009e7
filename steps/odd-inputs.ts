import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { parse } from 'yaml';
import { describeLabels, parseLabels } from '../src/core/labels.js';
import { actionKind, expectRefused, record, resultOf } from '../src/testing/actions.js';
import { agentOf, CALL, TOOL_CALL } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { taskOf } from '../src/testing/steps/routing.js';
import { PICK } from '../src/testing/steps/sessions.js';
import { readPhrase } from './engine.js';
import { scenarioOf } from './world.js';

// What a program can hand to the library, and no published step can say.

const nested = (depth: number) => (depth === 0 ? 1 : { inner: nested(depth - 1) });

const ARGUMENTS = {
  'a date': () => ({ value: new Date(0) }),
  'a function': () => ({ value: () => 1 }),
  'a symbol': () => ({ value: Symbol('x') }),
  'a set': () => ({ value: new Set([1]) }),
  'an object with no class': () => ({ value: Object.create(null) }),
  'a big integer': () => ({ value: 2n ** 70n }),
  infinity: () => ({ value: Infinity }),
  'a list with a blank in it': () => ({ value: [true, null, 'x'] }),
  '# levels': nested,
  'a text of # letters': (count) => ({ value: 'x'.repeat(count) }),
  'a bare list': () => [1],
};

When(/^the agent hands (.+) to the tool "([^"]+)"$/, async function (kind, name) {
  const scenario = scenarioOf(this);
  const calls = [{ name, arguments: readPhrase<unknown>(ARGUMENTS, kind) }];
  record(scenario, TOOL_CALL, await scenario.driver.checkTools({ ...agentOf(scenario).reference, calls }));
});

When(/^a program asks for the call (\{.*\})$/, async function (typed) {
  const scenario = scenarioOf(this);
  const outcome = await scenario.driver.calls.admit({ ...agentOf(scenario).reference, ...parse(typed) });
  record(scenario, CALL, outcome);
  if (outcome.ok) agentOf(scenario).ticket = outcome.value;
});

When('a user picks a model in a session that was never opened', async function () {
  const scenario = scenarioOf(this);
  record(scenario, PICK, await scenario.driver.sessions.pick({ session_id: 'never', value: 'atlas' }));
});

Then(/^the gate "([^"]+)" answers (.+) with "([^"]+)"$/, async function (gate, typed, code) {
  const { ok, failures, budget_summary } = await scenarioOf(this).driver.preflight(gate, parse(typed));
  const codes = failures.map((failure) => failure.code);
  expect({ ok, codes, budget_summary }).to.deep.equal({ ok: false, codes: [code], budget_summary: null });
});

const TYPING = actionKind<Record<string, string>>('typing of labels', 'When the labels "team=a" are typed');

When('the labels {string} are typed', function (typed) {
  record(scenarioOf(this), TYPING, parseLabels(typed.split(',')));
});

Then('they are read as {string}', function (labels) {
  expect(describeLabels(resultOf(scenarioOf(this), TYPING))).to.equal(labels);
});

Then('they are refused', function () {
  expectRefused(scenarioOf(this), TYPING, 'invalid_request');
});

const ADDITION = actionKind('addition by a program', 'When a program adds the tasks [{ prompt: Go }]');

When(/^a program adds the tasks (\[.*\])$/, async function (typed) {
  record(scenarioOf(this), ADDITION, await scenarioOf(this).driver.tasks.add(parse(typed)));
});

Then('the program is told of {string}', function (code) {
  const { faults } = expectRefused(scenarioOf(this), ADDITION, 'invalid_request');
  expect(faults.map((fault) => fault.code)).to.deep.equal([code]);
});

Given('{int} retries have failed too', async function (count) {
  const scenario = scenarioOf(this);
  for (let tried = 0; tried < count; tried++) {
    const input = { ...agentOf(scenario).reference, model: 'scripted', worst_case: 0, retry: true };
    const { hold_id } = succeeded(await scenario.driver.calls.admit(input));
    succeeded(await scenario.driver.calls.release(hold_id));
  }
});

Given('the task has the need {string}', function (need) {
  taskOf(scenarioOf(this)).needs = { [need]: true };
});

Given(
  "the task's text has {holdpoint-count} tokens, and looked like {holdpoint-count}",
  function (tokens, at_most) {
    taskOf(scenarioOf(this)).needs = { length: { at_most, count: () => tokens } };
  },
);

When(
  'a user tries to open a session on {string} with {holdpoint-count} tokens of history',
  async function (model, history_tokens) {
    const scenario = scenarioOf(this);
    record(scenario, PICK, await scenario.driver.sessions.create({ model, history_tokens }));
  },
);
