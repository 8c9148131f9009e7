import { test } from 'node:test';
import { expect } from 'chai';
import { rpc } from './support/client.js';
import { FormBrowser } from './support/form-browser.js';
import { newGateway, USUAL_REPLY } from './support/gateway.js';
import { expectRefusal, expectServedBy } from './support/replies.js';
import { requestFor } from './support/requests.js';
import { eventually } from './support/waiting.js';

const EVERYTHING = ['transact', 'get', 'list', 'readAudit'];

test('no provider is called while the store cannot be reached', async (t) => {
  const { server, call, main } = await newGateway(t);
  server.failing = EVERYTHING;
  expectRefusal(await call(requestFor('chat', 'atlas')).ended, 503, 'store_unavailable');
  expect(main.requests).to.have.length(0);
});

test('no provider is called while the store cannot be written', async (t) => {
  const { server, call, claude } = await newGateway(t);
  server.failing = ['transact'];
  expectRefusal(await call(requestFor('messages', 'sonata')).ended, 503, 'store_unavailable');
  expect(claude.requests).to.have.length(0);
});

test('a reply that is already paid for still reaches the caller', async (t) => {
  const { server, call, main, pause } = await newGateway(t);
  main.script({ ...USUAL_REPLY, pause: { at: 'start', until: pause.until } });
  const exchange = call(requestFor('chat', 'atlas'));
  await eventually(() => expect(main.requests).to.have.length(1));
  server.failing = EVERYTHING;
  pause.open();
  expectServedBy(await exchange.ended, 'atlas');
});

test('RPC reports an outage as one', async (t) => {
  const { server, key, engine } = await newGateway(t);
  server.failing = ['transact'];
  const response = await rpc(server.url, key, 'tool.check', { plan: 'monday', calls: [{ name: 'search' }] });
  expect(JSON.stringify(response)).to.include('store_unavailable');
  server.failing = [];
  expect(await engine.plans.show('monday')).to.nested.include({ 'error.code': 'not_found' });
});

test('the console says so plainly', async (t) => {
  const { server, key } = await newGateway(t);
  const browser = new FormBrowser(server.url);
  await browser.signIn(key);
  server.failing = EVERYTHING;
  await browser.open('/');
  expect(browser.page.status).to.equal(503);
  expect(browser.text).to.include('store is unavailable');
});
