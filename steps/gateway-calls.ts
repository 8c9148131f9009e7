import { Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { callRequestSchema } from '../src/engine/calls/request.js';
import { admitCall, settleHold } from '../src/engine/calls/admit.js';
import { record } from '../src/testing/actions.js';
import { agentOf, CALL, ticketOf } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { sessionOf } from '../src/testing/steps/sessions.js';
import { contextOf, readPhrase } from './engine.js';
import { scenarioOf } from './world.js';

// What only the gateway can say of a call, since it has read the request.

const FINDINGS = {
  '# tokens in': (input_tokens) => ({ input_tokens }),
  'up to # out': (max_output_tokens) => ({ max_output_tokens }),
  'at least # out': (least_output_tokens) => ({ least_output_tokens }),
  embeddings: () => ({ kind: 'embedding' }),
  "the provider's image tool": () => ({ may_make_images: true }),
  'searches that may be free': () => ({ options: { searches: 2, search_fee_optional: true } }),
  'counted as # by *': (input_tokens, model) => ({ counted: { model, by: 'counting_route', input_tokens } }),
  'a text of # tokens that looked like #': (tokens, at_most) => ({
    needs: { length: { at_most, count: () => tokens } },
  }),
  '* as an advisor': (model) => ({ further_models: [{ model, runs: 'advisor' }] }),
  '* as the stand-in': (fallback) => ({ fallback }),
};

async function passOn(world, target: object, list: string) {
  const scenario = scenarioOf(world);
  const agent = agentOf(scenario);
  const plain = callRequestSchema.parse({ ...agent.reference, ...target, input_tokens: 0 });
  const findings = list.split('; ').map((part) => readPhrase<object>(FINDINGS, part));
  const outcome = await admitCall(contextOf(world), Object.assign(plain, ...findings));
  record(scenario, CALL, outcome);
  if (outcome.ok) agent.ticket = outcome.value.ticket;
  world.toolRules = outcome.ok && outcome.value.toolRules;
}

When(/^the gateway gets a call to "([^"]+)" with this: (.+)$/, function (model, list) {
  return passOn(this, { model }, list);
});

When(/^the gateway gets a call in the session with this: (.+)$/, function (list) {
  return passOn(this, sessionOf(scenarioOf(this)), list);
});

When(
  'the answer breaks off at once, with its input known to be at most {holdpoint-count} tokens',
  async function (input_bound) {
    const unfinished = { seen_tokens: 0, hidden_tokens: 0, input_bound };
    const { hold_id } = ticketOf(scenarioOf(this));
    this.charge = succeeded(await settleHold(contextOf(this), hold_id, { unfinished }));
  },
);

const TOOL_RULES = { 'no rule': 'none', 'rules that may refuse': 'limits', approval: 'confirmations' };

Then(
  /^the tool calls of its reply are subject to (no rule|rules that may refuse|approval)$/,
  function (kind) {
    expect(this.toolRules).to.equal(TOOL_RULES[kind]);
  },
);

When(/^the gateway gets a call for any model with this: (.+)$/, function (list) {
  return passOn(this, {}, list);
});
