import { Given } from '@cucumber/cucumber';
import { succeeded } from '../src/testing/expect.js';
import { gatewayOf, useNewKey } from './gateway-state.js';

Given('the caller has a new {word} key {string}', function (role, name) {
  return useNewKey(this, { name, role });
});

Given('the caller has a new agent key {string} with the budget {string}', function (name, budget) {
  return useNewKey(this, { name, role: 'agent', budget });
});

Given('the caller has a new agent key {string} for the plan {string}', function (name, plan) {
  return useNewKey(this, { name, role: 'agent', plan });
});

Given('the caller goes back to the key {string}', function (name) {
  const { headers, keys } = gatewayOf(this);
  headers.authorization = `Bearer ${keys.get(name)}`;
});

Given('the caller sends its key as x-api-key', function () {
  const { headers } = gatewayOf(this);
  Object.assign(headers, { 'x-api-key': headers.authorization.replace('Bearer ', ''), authorization: null });
});

Given("the last character of the caller's key is wrong", function () {
  const { headers } = gatewayOf(this);
  headers.authorization = headers.authorization.replace(/.$/, (last) => (last === 'a' ? 'Q' : 'a'));
});

Given('the caller has no key', function () {
  gatewayOf(this).headers.authorization = null;
});

Given('the key {string} is revoked', async function (name) {
  succeeded(await gatewayOf(this).engine.keys.revoke(name));
});

Given('the key {string} is suspended', async function (name) {
  succeeded(await gatewayOf(this).engine.keys.suspend(name));
});

Given('the key {string} is resumed', async function (name) {
  succeeded(await gatewayOf(this).engine.keys.resume(name));
});
