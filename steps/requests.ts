import { setTimeout } from 'node:timers/promises';
import { Given, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { collect } from '../src/engine/collect.js';
import { agentOf } from '../src/testing/agent.js';
import { type Exchange, send, type Sent } from '../test/server/support/client.js';
import { uploadOf } from '../test/server/support/form.js';
import { eventually } from '../test/server/support/waiting.js';
import { serverOf } from './server.js';
import { lastExchange, providersOf, siteOf } from './site.js';
import { scenarioOf } from './world.js';

// Time for a request that was wrongly answered at once to show that.
const SETTLING_MILLISECONDS = 50;

/** Sends with the caller's key, and the plan that the published steps' agent works on. */
async function start(world: object, sent: Sent): Promise<Exchange> {
  const { url } = await serverOf(world);
  const site = siteOf(world);
  const { plan, parent } = agentOf(scenarioOf(world)).reference;
  const named = sent.path.startsWith('/v1/') && {
    'x-holdpoint-plan': plan,
    'x-holdpoint-parent-plan': parent,
  };
  const all = { authorization: `Bearer ${site.key}`, ...named, ...sent.headers, ...site.headers };
  const headers = Object.fromEntries(Object.entries(all).filter(([, value]) => typeof value === 'string'));
  site.exchange = Object.assign(send(url, { ...sent, headers }), { sent });
  if (sent.path === '/rpc') site.rpc = site.exchange;
  return site.exchange;
}

export async function complete(world: object, sent: Sent): Promise<void> {
  const { failure } = await (await start(world, sent)).ended;
  expect(failure, 'the failure of the connection').to.equal(undefined);
}

Given('the agent has sent {request}', async function (sent) {
  await complete(this, sent);
  expect(lastExchange(this).status, lastExchange(this).text).to.equal(200);
});

When('the agent sends {request}', function (sent) {
  return complete(this, sent);
});

When('the agent sends the same request again', function () {
  return complete(this, lastExchange(this).sent);
});

When('the caller gets {string}', function (path) {
  return complete(this, { method: 'GET', path });
});

When('the caller posts to {string}:', function (path, body) {
  return complete(this, { path, headers: { 'content-type': 'application/json' }, body });
});

// Each row has a field, its content and, for a file, the file's name.
When('the caller uploads:', function (table) {
  return complete(this, uploadOf(table.raw()));
});

// It ends when a provider has the request, which a provider that was told to pause then keeps open.
When('the agent starts {request}', async function (sent) {
  const { requests } = providersOf(this);
  const before = requests().length;
  const open = (siteOf(this).open = await start(this, sent));
  await eventually(() => expect(requests().length > before || open.status !== undefined).to.equal(true));
  expect(requests(), `the requests that reached a provider, given ${open.text}`).to.have.length.above(before);
});

Given('the agent is kept waiting on {request}', async function (sent) {
  const server = await serverOf(this);
  const { keysChecked } = server;
  const open = (siteOf(this).open = await start(this, sent));
  await eventually(() => expect(server.keysChecked).to.be.above(keysChecked));
  if (scenarioOf(this).policy.policy.approvals.wait_seconds > 0)
    await eventually(async () => expect(await collect(server.engine.approvals.list())).to.have.length(1));
  await setTimeout(SETTLING_MILLISECONDS);
  // A stream may have begun, and must then have stopped short of its tool call and of any refusal.
  if (JSON.parse(sent.body).stream)
    expect(open.text).not.to.match(/"tool_calls"|function_call|"tool_use"|_required/);
  else expect(open.status, open.text).to.equal(undefined);
});

When('the open request runs to its end', async function () {
  const site = siteOf(this);
  providersOf(this).pause.open();
  site.exchange = await site.open.ended;
});

// The log's line shows that the server has finished with the request.
When('the agent hangs up', async function () {
  const { log } = await serverOf(this);
  const { open } = siteOf(this);
  const endings = () => log.filter(({ route }) => route === open.sent.path).length;
  const before = endings();
  open.hangUp();
  await eventually(() => expect(endings()).to.be.above(before));
});
