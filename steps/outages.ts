import { rejects } from 'node:assert/strict';
import { When } from '@cucumber/cucumber';
import { makeCall } from '../src/testing/agent.js';
import { scenarioOf } from './world.js';

When('the store fails while the agent makes a call', async function () {
  this.failAtWrite = 2;
  await rejects(makeCall(scenarioOf(this), { worst_case: '1' }), /injected failure/);
});
