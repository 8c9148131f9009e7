import { Given } from '@cucumber/cucumber';
import { limitsFrom } from '../src/app/limits.js';
import { succeeded } from '../src/testing/expect.js';
import type { Server } from '../test/server/support/gateway.js';
import { filled, siteOf } from './site.js';
import { scenarioOf } from './world.js';

async function useNewKey(world: object, input): Promise<void> {
  const site = siteOf(world);
  site.key = succeeded(await site.server.engine.keys.create(input)).key;
  site.placeholders.set(input.name, site.key);
}

/** A server with the policy, store and clock of the published steps. Its first caller is the agent "ann". */
export async function serverOf(world): Promise<Server> {
  const site = siteOf(world);
  if (site.server) return site.server;
  const { startServer } = await import('../test/server/support/gateway.js');
  const scenario = scenarioOf(world);
  const limits = limitsFrom(site.terminal.env);
  const { clock } = scenario;
  site.server = await startServer(() => ({
    policy: scenario.policy.policy,
    store: world.store,
    clock,
    limits,
  }));
  await useNewKey(world, { name: 'ann', role: 'agent' });
  return site.server;
}

Given('the caller has a new {word} key {string}{with-fields}', async function (role, name, fields) {
  await serverOf(this);
  await useNewKey(this, { name, role, ...fields });
});

Given('requests have the header {string} set to {string}', async function (name, value) {
  await serverOf(this);
  siteOf(this).headers[name] = await filled(this, value);
});

Given('requests have no header {string}', function (name) {
  siteOf(this).headers[name] = null;
});
