import { test, type TestContext } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { send } from '../server/support/client.js';
import { FormBrowser } from '../server/support/form-browser.js';
import { newGateway } from '../server/support/gateway.js';
import { everythingIn } from '../server/support/store-text.js';

async function signedIn(t: TestContext) {
  const gateway = await newGateway(t, { guardrails: { required_confirmations: ['refund'] } });
  await gateway.engine.checkTools({ plan: 'ticket', calls: [{ name: 'refund' }] });
  const browser = new FormBrowser(gateway.server.url);
  await browser.signIn(gateway.key);
  const [cookie] = browser.cookie.split(';');
  return { ...gateway, browser, cookie, secret: cookie.split('=')[1] };
}

test('neither the cookie nor the key is stored or logged, and plain HTTP gets a cookie that it can use', async (t) => {
  const { browser, secret, key, parts, server } = await signedIn(t);
  expect(await parts.store.list('sign_in', { limit: 9 })).to.have.length(1);
  const kept = (await everythingIn(parts.store)) + JSON.stringify(server.log);
  expect(kept).not.to.include(secret).and.not.include(key);
  expect(browser.cookie).not.to.include(key).and.not.include('Secure');
});

test('the cookie opens no other route', async (t) => {
  const { server, cookie, secret } = await signedIn(t);
  const routes = { '/rpc': 'POST', '/v1/chat/completions': 'POST', '/metrics': 'GET' };
  for (const [path, method] of Object.entries(routes)) {
    for (const headers of [{ cookie }, { authorization: `Bearer ${secret}` }]) {
      const { status, text } = await send(server.url, { method, path, headers }).ended;
      expect([status, JSON.parse(text).error.code]).to.deep.equal([401, 'invalid_key']);
    }
  }
});

test('a copy of the cookie is no use after sign-out', async (t) => {
  const { browser, cookie } = await signedIn(t);
  await browser.press('Sign out');
  browser.cookie = cookie;
  await browser.open('/');
  expect(browser.page.status).to.equal(401);
  expect(browser.text).to.include('Operator key');
});

test('a form from an earlier sign-in changes nothing', async (t) => {
  const { browser, key, engine } = await signedIn(t);
  const { page } = browser;
  await browser.signIn(key);
  browser.page = page;
  await browser.press('Grant');
  expect(browser.page.status).to.equal(403);
  expect(browser.text).to.include('Nothing was changed');
  expect(await collect(engine.approvals.list({ status: 'pending' }))).to.have.length(1);
});
