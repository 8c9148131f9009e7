import { defineParameterType, Given, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { agentOf } from '../src/testing/agent.js';
import { type Exchange, send, type Sent } from '../test/server/support/client.js';
import { requestFor } from '../test/server/support/requests.js';
import { eventually } from '../test/server/support/waiting.js';
import { filled } from './cli-state.js';
import { fieldsIn, gatewayOf, lastExchange } from './gateway-state.js';
import { scenarioOf } from './world.js';

const JSON_TYPE = { 'content-type': 'application/json' };

defineParameterType({
  name: 'request',
  regexp:
    /an? (streamed )?(chat|responses|messages|embeddings|image|transcription) request to "([^"]*)"(?: with "([^"]*)")?/,
  transformer(streamed, api, model, typed) {
    return requestFor(api, model, {
      ...(streamed && { stream: true }),
      ...fieldsIn(filled(this, typed ?? '')),
    });
  },
});

/** Sends with the caller's key, and the plan that the scenario's agent works on. */
export function start(world: object, sent: Sent): Exchange {
  const gateway = gatewayOf(world);
  const { plan, parent } = agentOf(scenarioOf(world)).reference;
  const named = sent.path.startsWith('/v1/') && {
    'x-holdpoint-plan': plan,
    'x-holdpoint-parent-plan': parent,
  };
  const all = Object.entries({ ...named, ...sent.headers, ...gateway.headers });
  const headers = Object.fromEntries(all.filter(([, value]) => typeof value === 'string'));
  gateway.last = Object.assign(send(gateway.server.url, { ...sent, headers }), { sent });
  return gateway.last;
}

async function complete(world: object, sent: Sent): Promise<void> {
  expect((await start(world, sent).ended).failure, 'the failure of the connection').to.equal(undefined);
}

export function post(world: object, path: string, body: string): Promise<void> {
  return complete(world, { path, headers: JSON_TYPE, body });
}

Given('the agent names no plan', function () {
  gatewayOf(this).headers['x-holdpoint-plan'] = null;
});

Given('requests have the header {string} set to {string}', function (name, value) {
  gatewayOf(this).headers[name] = filled(this, value);
});

Given("the agent sends the reply's plan header back as {string}", function (name) {
  gatewayOf(this).headers[name] = String(lastExchange(this).headers['x-holdpoint-plan']);
});

Given('the agent has sent {request}', async function (sent) {
  await complete(this, sent);
  expect(lastExchange(this).status, lastExchange(this).text).to.equal(200);
});

Given('the agent was refused {request}', async function (sent) {
  await complete(this, sent);
  expect(lastExchange(this).status, lastExchange(this).text).to.be.at.least(400);
});

When('the agent sends {request}', function (sent) {
  return complete(this, sent);
});

When('the agent starts {request}', async function (sent) {
  const gateway = gatewayOf(this);
  const received = () => Object.values(gateway.providers).flatMap(({ requests }) => requests).length;
  const before = received();
  const running = (gateway.running = start(this, sent));
  await eventually(() => expect(received() > before || running.status !== undefined).to.equal(true));
  expect(received(), `the requests that reached a provider, given ${running.text}`).to.be.above(before);
});

When('the agent sends the same request again', function () {
  return complete(this, lastExchange(this).sent);
});

When('the agent hangs up', function () {
  gatewayOf(this).running.hangUp();
});

When('the agent sends {holdpoint-count} words to {string}', function (count, model) {
  return complete(this, requestFor('chat', model, { max_tokens: 10 }, ' elephant'.repeat(count)));
});

When('the caller posts to {string}:', function (path, body) {
  return post(this, path, filled(this, body));
});

When('the caller posts {string} to {string}', function (body, path) {
  return post(this, path, filled(this, body));
});

When('the agent sends a chat request to {string} of 32 MiB and {int} byte(s)', function (model, more) {
  const { path, body } = requestFor('chat', model);
  return post(this, path, String(body).padEnd(32 * 1024 * 1024 + more));
});

When('the caller gets {string}', function (path) {
  return complete(this, { method: 'GET', path });
});
