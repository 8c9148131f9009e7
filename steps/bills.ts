import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { remove, writeAll } from '../src/core/state.js';
import { settleHold } from '../src/engine/calls/admit.js';
import { expireHolds } from '../src/engine/calls/holds.js';
import { startCalls, ticketOf } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { taskOf } from '../src/testing/steps/routing.js';
import { contextOf, readPhrase } from './engine.js';
import { scenarioOf } from './world.js';

const RATES = {
  'the * service tier': (service_tier) => ({ service_tier }),
  'the * speed': (speed) => ({ speed }),
  'the * region': (region) => ({ region }),
  '# searches': (searches) => ({ searches }),
};

const UNITS = {
  '# tokens in': (input_tokens) => ({ input_tokens }),
  '# images?': (images) => ({ images }),
  '# seconds of sound': (audio_seconds) => ({ audio_seconds }),
};

const OPTIONS = {
  ...RATES,
  'searches of size *': (search_size) => ({ search_size }),
  'image quality *': (image_quality) => ({ image_quality }),
  'image size *': (image_size) => ({ image_size }),
  'up to # tokens an image': (image_tokens) => ({ image_tokens }),
  'a prompt of # tokens': (prompt_tokens) => ({ prompt_tokens }),
  '# images in the answer': (chat_images) => ({ chat_images }),
  '# predicted tokens': (predicted_tokens) => ({ predicted_tokens }),
  'sound in': () => ({ audio_input: true }),
  'sound out': () => ({ audio_output: true }),
  'a file': () => ({ files: true }),
  caching: () => ({ cache_control: true }),
  'no caching': () => ({ cache_control: false }),
  'caching for an hour': () => ({ one_hour_cache: true }),
  compaction: () => ({ compaction: true }),
  "models of the provider's choice": () => ({ unnamed_models: true }),
};

const further = (model, runs, more = {}) => ({ further_models: [{ model, runs, ...more }] });

const REQUEST = {
  ...UNITS,
  ...Object.fromEntries(
    Object.entries(OPTIONS).map(([phrase, read]) => [phrase, (value) => ({ options: read(value) })]),
  ),
  'up to # out': (max_output_tokens) => ({ max_output_tokens }),
  '# answers': (choices) => ({ choices }),
  embeddings: () => ({ kind: 'embedding' }),
  'the * API': (api) => ({ needs: { api } }),
  'hosted tools': () => ({ open_ended: true }),
  '* instead': (model) => further(model, 'instead'),
  '* instead, at the * speed': (model, speed) => further(model, 'instead', { speed }),
  '* afterwards': (model) => further(model, 'after'),
  '* afterwards, with up to # out': (model, max_output_tokens) =>
    further(model, 'after', { max_output_tokens }),
  '* as a tool': (model) => further(model, 'tool'),
  '* as an advisor': (model) => further(model, 'advisor'),
  '* as an advisor # times, with up to # out': (model, uses, max_output_tokens) =>
    further(model, 'advisor', { uses, max_output_tokens }),
};

const USAGE = {
  ...UNITS,
  ...RATES,
  '# out': (output_tokens) => ({ output_tokens }),
  '# from the cache': (cache_read_tokens) => ({ cache_read_tokens }),
  '# written to the cache': (cache_write_tokens) => ({ cache_write_tokens }),
  '# cached for an hour': (cache_write_1h_tokens) => ({ cache_write_1h_tokens }),
  '# of them heard': (input_audio_tokens) => ({ input_audio_tokens }),
  '# of them seen': (input_image_tokens) => ({ input_image_tokens }),
  '# of them reasoning': (reasoning_tokens) => ({ reasoning_tokens }),
  '# of them spoken': (output_audio_tokens) => ({ output_audio_tokens }),
  '# of them drawn': (output_image_tokens) => ({ output_image_tokens }),
  'an answer by *': (model) => ({ model }),
  'a bill of # cents': (cents) => ({ provider_cost: (cents / 100).toFixed(2) }),
  'a further pass of # tokens in': (input_tokens) => ({ passes: [{ input_tokens }] }),
  'a further pass of # tokens in by *': (input_tokens, model) => ({ passes: [{ input_tokens, model }] }),
};

/** Joins the parts of a list such as "1,000 tokens in; 100 out". */
function readList(phrases, text: string) {
  const whole = {};
  for (const part of text.split('; '))
    for (const [field, value] of Object.entries(readPhrase(phrases, part))) {
      if (Array.isArray(value)) whole[field] = [...(whole[field] ?? []), ...value];
      else whole[field] = typeof value === 'object' ? { ...whole[field], ...value } : value;
    }
  return whole;
}

async function end(world, how) {
  world.charge = succeeded(await settleHold(contextOf(world), ticketOf(scenarioOf(world)).hold_id, how));
}

When(/^the agent asks "([^"]+)" for this: (.+)$/, function (model, list) {
  return startCalls(scenarioOf(this), { model, ...readList(REQUEST, list) });
});

When(/^the provider reports this: (.+)$/, function (list) {
  return end(this, { usage: readList(USAGE, list) });
});

When(
  'the answer breaks off after {holdpoint-count} tokens, with {holdpoint-count} allowed for reasoning',
  function (seen_tokens, hidden_tokens) {
    return end(this, { unfinished: { seen_tokens, hidden_tokens } });
  },
);

When(
  'the answer breaks off after {holdpoint-count} tokens, with its input counted as {holdpoint-count}',
  function (seen_tokens, input_tokens) {
    return end(this, { unfinished: { seen_tokens, hidden_tokens: 0, input: { input_tokens } } });
  },
);

Then(/^its hold is (renewed|not renewed)$/, function (verdict) {
  expect(this.renewed).to.equal(verdict === 'renewed');
});

Then(/^the call is charged (exactly|an estimated) \$([\d.]+)$/, function (how, cost) {
  expect(this.charge).to.deep.equal({ cost, estimated: how === 'an estimated' });
});

Then('the provider is to know {string} as {string}', function (name, id) {
  expect(ticketOf(scenarioOf(this)).further_model_ids).to.deep.equal({ [name]: id });
});

Given('the task comes in the {string} API', function (api) {
  taskOf(scenarioOf(this)).needs = { api };
});

Given("the charge's hold was not kept", function () {
  const { hold_id } = ticketOf(scenarioOf(this));
  return this.store.transact([{ kind: 'hold', id: hold_id }], (transaction) =>
    writeAll(transaction, [remove('hold', hold_id)]),
  );
});

When('{int} servers look for silent calls at once', function (length) {
  return Promise.all(Array.from({ length }, () => expireHolds(contextOf(this))));
});

When(
  /^a server finds the call silent, and just then it (shows that it is alive|fails at no cost)$/,
  function (deed) {
    const scenario = scenarioOf(this);
    const { calls } = scenario.driver;
    const list = async (kind, query) => {
      const found = await this.store.list(kind, query);
      expect(found).to.have.length(1);
      succeeded(await calls[deed === 'fails at no cost' ? 'release' : 'renew'](ticketOf(scenario).hold_id));
      return found;
    };
    const store = new Proxy(this.store, { get: (real, name) => (name === 'list' ? list : real[name]) });
    return expireHolds({ ...contextOf(this), store });
  },
);
