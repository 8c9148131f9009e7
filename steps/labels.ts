import { Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { entryOf } from '../src/engine/audit/forms.js';
import { describeLabels, parseLabels } from '../src/core/labels.js';
import { succeeded } from '../src/testing/expect.js';
import { useNewKey } from './gateway-state.js';

Given('the caller has a new agent key {string} with the labels {string}', function (name, labels) {
  return useNewKey(this, { name, role: 'agent', labels: succeeded(parseLabels(labels.split(','))) });
});

Then('the charges have the labels {string}', async function (expected) {
  const charges = await this.store.list('charge', { limit: 10 });
  expect(charges.map(({ labels }) => describeLabels(labels))).to.deep.equal([expected]);
});

Then('the latest {string} entry has the labels {string}', async function (type, expected) {
  const entries = (await this.store.readAudit({ after: 0, limit: 100 })).map(entryOf);
  const { context } = entries.findLast(({ event_type }) => event_type === type);
  expect(context.labels).to.deep.equal(succeeded(parseLabels(expected.split(','))));
});
