import assert from 'node:assert/strict';
import { Given, Then, When } from '@cucumber/cucumber';
import { runAgent, runStep } from 'holdpoint/steps';
import { answer } from '../agent.js';

Given('the model wants to refund order {int}', function (order) {
  return runStep(this, `the model asks for the tool "issue_refund" with "order: ${order}"`);
});

When('a customer writes {string}', async function (question) {
  this.refunded ??= [];
  const tools = {
    find_order: () => 'It was sent on Friday.',
    issue_refund: ({ order }) => {
      this.refunded.push(order);
      return 'Refunded.';
    },
  };
  await runAgent(this, ({ fetch, baseURL, apiKey }) => answer(question, tools, { fetch, baseURL, apiKey }));
});

Then('nothing is refunded', function () {
  assert.deepEqual(this.refunded, []);
});

Then('order {int} is refunded once', function (order) {
  assert.deepEqual(this.refunded, [order]);
});
