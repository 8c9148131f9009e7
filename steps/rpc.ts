import { defineParameterType, Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { earlier, succeeded } from '../src/testing/expect.js';
import { jsonHeaders, send, type Sent } from '../test/server/support/client.js';
import { complete } from './requests.js';
import { serverOf } from './server.js';
import { siteOf } from './site.js';

/** Leaves the caller's key and latest request as they are. */
async function sendAsOperator(world: object, sent: Sent): Promise<void> {
  const { url, engine } = await serverOf(world);
  const site = siteOf(world);
  const name = 'operator';
  if (!site.placeholders.has(name))
    site.placeholders.set(name, succeeded(await engine.keys.create({ name, role: 'operator' })).key);
  site.rpc = await send(url, { ...sent, headers: jsonHeaders(site.placeholders.get(name)) }).ended;
}

defineParameterType({
  name: 'sender',
  regexp: /the caller|an operator/,
  transformer: (who) => (who === 'the caller' ? complete : sendAsOperator),
});

/** Later steps can write `<session>` and `<cursor>` for the latest that came back. */
async function call(world: object, sender: typeof complete, method: string, params: object): Promise<void> {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  await sender(world, { path: '/rpc', headers: { 'content-type': 'application/json' }, body });
  const { rpc, placeholders } = siteOf(world);
  const { result } = JSON.parse(rpc.text);
  if (result?.session_id) placeholders.set('session', result.session_id);
  if (result?.next_cursor) placeholders.set('cursor', result.next_cursor);
}

/** The latest response or batch, once its form is known to be that of JSON-RPC 2.0. */
export function responseOf(world: object) {
  const { status, text } = earlier(siteOf(world).rpc, 'When the caller calls plan.list');
  expect(status, text).to.equal(200);
  const parsed = JSON.parse(text);
  for (const response of [parsed].flat()) {
    expect(response, text).to.have.all.keys('jsonrpc', 'id', response.error ? 'error' : 'result');
    expect(response.jsonrpc).to.equal('2.0');
    if (response.error) expect(response.error.message).to.be.a('string');
  }
  return parsed;
}

export function resultOf(world: object) {
  const response = responseOf(world);
  expect(response, JSON.stringify(response)).to.have.property('result');
  return response.result;
}

Given('{sender} has called {word}{with-fields}', async function (sender, method, params) {
  await call(this, sender, method, params);
  resultOf(this);
});

When('{sender} calls {word}{with-fields}', function (sender, method, params) {
  return call(this, sender, method, params);
});

Then('the method is refused with {string}', function (code) {
  const { error } = responseOf(this);
  expect([error?.code, error?.data?.code], error?.message).to.deep.equal([-32000, code]);
  expect(error.data.message).to.be.a('string');
});
