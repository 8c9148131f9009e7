import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { earlier } from '../src/testing/expect.js';
import { eventually } from '../test/server/support/waiting.js';
import { filled } from './cli-state.js';
import { fieldsIn, gatewayOf, USUAL_REPLY } from './gateway-state.js';
import { expectValues } from './json-values.js';

function script(world: object, provider: string, { pause: at, ...reply }): void {
  const { providers, pause } = gatewayOf(world);
  providers[provider].script({ ...USUAL_REPLY, ...reply, ...(at && { pause: { at, until: pause.until } }) });
}

function received(world: object, provider: string) {
  return earlier(
    gatewayOf(world).providers[provider].requests.at(-1),
    `a request that reaches "${provider}"`,
  );
}

Given('{string} will reply with {string}', function (provider, typed) {
  script(this, provider, fieldsIn(filled(this, typed)));
});

Given('{string} will answer {int} with:', function (provider, status, raw) {
  script(this, provider, { status, raw, headers: { 'content-type': 'application/json' } });
});

Given('{string} will stream, {int} byte(s) at a time:', function (provider, packetBytes, events) {
  script(this, provider, {
    raw: `${events}\n\n`,
    packetBytes,
    headers: { 'content-type': 'text/event-stream' },
  });
});

Given('{string} will call the tool {string} with {string}', function (provider, name, typed) {
  script(this, provider, { tools: [{ name, arguments: fieldsIn(typed) }] });
});

Given('{string} refuses connections', async function (name) {
  const { providers } = gatewayOf(this);
  await providers[name].close();
  delete providers[name];
});

When('the provider carries on', async function () {
  const gateway = gatewayOf(this);
  gateway.pause.open();
  gateway.last = await gateway.running.ended;
});

Then('{string} got {int} request(s)', function (provider, count) {
  expect(gatewayOf(this).providers[provider].requests).to.have.length(count);
});

Then('no provider got a request', function () {
  expect(Object.values(gatewayOf(this).providers).flatMap(({ requests }) => requests)).to.deep.equal([]);
});

Then('{string} got a request at {string}', function (provider, path) {
  expect(received(this, provider).path).to.equal(path);
});

Then('{string} got a body with:', function (provider, table) {
  expectValues(received(this, provider).body, table);
});

Then('{string} got a body that contains {string}', function (provider, part) {
  expect(received(this, provider).text).to.include(part);
});

Then('{string} got exactly:', function (provider, body) {
  expect(received(this, provider).text).to.equal(body);
});

Then('{string} got the header {string} set to {string}', function (provider, name, value) {
  expect(received(this, provider).headers[name]).to.equal(value);
});

Then('{string} got no header {string}', function (provider, name) {
  expect(received(this, provider).headers).not.to.have.property(name);
});

Then("{string} never saw the caller's key", function (provider) {
  const seen = JSON.stringify(received(this, provider));
  for (const key of gatewayOf(this).keys.values()) expect(seen).not.to.include(key);
});

Then('the call to {string} is cancelled', function (provider) {
  return eventually(() => expect(received(this, provider).cancelled, 'cancelled').to.equal(true));
});

Given('{string} will stream this, and then fall silent:', function (provider, events) {
  // The script pauses half way, so the second half is padding.
  const shown = `${events}\n\n`;
  script(this, provider, { raw: shown + '\n'.repeat(Buffer.byteLength(shown)), pause: 'middle' });
});
