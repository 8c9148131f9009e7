import { Writable } from 'node:stream';
import { After, Given } from '@cucumber/cucumber';
import { parse } from 'yaml';
import { createHoldpoint, type Holdpoint } from '../src/app/holdpoint.js';
import { StoreUnavailableError } from '../src/engine/store.js';
import { earlier, succeeded } from '../src/testing/expect.js';
import { amendPolicy } from '../src/testing/scenario-policy.js';
import type { Exchange } from '../test/server/support/client.js';
import { latch } from '../test/server/support/waiting.js';
import { terminalOf } from './cli-state.js';
import { scenarioOf } from './world.js';

type Provider = Awaited<ReturnType<typeof startProvider>>;

/** One scenario's server, the providers behind it, and what its client has sent. */
export interface Gateway {
  server: { url: string; close(): Promise<void> };
  readonly engine: Holdpoint;
  readonly providers: Record<string, Provider>;
  /** Holds back every reply that was told to pause. */
  readonly pause: ReturnType<typeof latch>;
  readonly keys: Map<string, string>;
  /** Laid over those of every later request. Null leaves one out. */
  readonly headers: Record<string, string | null>;
  log: string;
  /** The store's methods that fail, as in an outage. */
  failing: string[];
  /** Rises when a request arrives. */
  keysChecked: number;
  last?: Exchange;
  /** The request that was left under way. */
  running?: Exchange;
}

export const PROVIDER_KEYS = { MAIN_KEY: 'main-secret', CLAUDE_KEY: 'claude-secret' };

const gateways = new WeakMap<object, Gateway>();

export function gatewayOf(world: object): Gateway {
  return earlier(gateways.get(world), 'Given a gateway in front of scripted providers');
}

export function lastExchange(world: object): Exchange {
  return earlier(gatewayOf(world).last, 'When the agent sends a chat request to "atlas"');
}

/** Fields are written as the inside of a YAML mapping: `max_tokens: 10, n: 2`. */
export function fieldsIn(typed: string) {
  return parse(`{ ${typed} }`);
}

export async function useNewKey(world: object, input: Parameters<Holdpoint['keys']['create']>[0]) {
  const { engine, keys, headers } = gatewayOf(world);
  const { key } = succeeded(await engine.keys.create(input));
  keys.set(input.name, key);
  headers.authorization = `Bearer ${key}`;
}

async function startProvider() {
  const { startScriptedProvider } = await import('../src/testing/scripted/provider.js');
  return startScriptedProvider();
}

export const USUAL_REPLY = { text: 'Hello there, and welcome.', usage: { input: 1000, output: 100 } };

/** Gives the `providers` section that points at the scripted ones. */
export async function startGateway(world) {
  const { serveContext } = await import('../src/app/serve-context.js');
  const scenario = scenarioOf(world);
  const [main, spare, claude] = await Promise.all([startProvider(), startProvider(), startProvider()]);
  for (const provider of [main, spare, claude]) provider.always(USUAL_REPLY);
  const providers = {
    main: { api: 'openai', base_url: main.url, api_key_env: 'MAIN_KEY' },
    spare: { api: 'openai', base_url: spare.url },
    claude: { api: 'anthropic', base_url: claude.url, api_key_env: 'CLAUDE_KEY' },
  };
  scenario.policy = amendPolicy(scenario.policy, { providers }, scenario.limits);
  terminalOf(world).placeholders.set('spare', spare.url).set('spare_host', new URL(spare.url).host);

  const outage = () => Promise.reject(new StoreUnavailableError('The store is down.'));
  function get(kind, id) {
    if (kind === 'key') gateway.keysChecked++;
    return world.store.get(kind, id);
  }
  const store = new Proxy(world.store, {
    get: (real, method: string) =>
      gateway.failing.includes(method) ? outage : method === 'get' ? get : real[method],
  });
  const { clock, limits } = scenario;
  const context = () => ({
    policy: scenario.policy.policy,
    store,
    clock,
    limits,
    caller: { name: 'server' },
  });
  const log = new Writable({
    write(line, _encoding, done) {
      gateway.log += line;
      done();
    },
  });
  const gateway: Gateway = {
    server: undefined,
    engine: createHoldpoint(context),
    providers: { main, spare, claude },
    pause: latch(),
    keys: new Map(),
    headers: {},
    log: '',
    failing: [],
    keysChecked: 0,
  };
  gateways.set(world, gateway);
  gateway.server = await serveContext(context, { port: 0, env: PROVIDER_KEYS, log });
  await useNewKey(world, { name: 'ann', role: 'agent' });
  return providers;
}

Given('a gateway in front of scripted providers', async function () {
  await startGateway(this);
});

Given('the store is down', function () {
  gatewayOf(this).failing = ['transact', 'get', 'list', 'readAudit'];
});

Given('the store can be read but not written', function () {
  gatewayOf(this).failing = ['transact'];
});

After({ tags: '@interface' }, async function () {
  const gateway = gateways.get(this);
  if (!gateway) return;
  gateway.failing = [];
  gateway.pause.open();
  await gateway.running?.ended;
  await gateway.server?.close();
  await Promise.all(Object.values(gateway.providers).map((provider) => provider.close()));
});
