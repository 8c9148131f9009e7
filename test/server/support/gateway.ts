import { Writable } from 'node:stream';
import type { TestContext } from 'node:test';
import { loadPolicy } from '../../../src/app/configure.js';
import { limitsFrom } from '../../../src/app/limits.js';
import { createHoldpoint } from '../../../src/app/holdpoint.js';
import type { Context } from '../../../src/engine/context.js';
import { StoreUnavailableError } from '../../../src/engine/store.js';
import { openMemoryStore } from '../../../src/stores/memory.js';
import { succeeded } from '../../../src/testing/expect.js';
import { ScenarioClock } from '../../../src/testing/scenario.js';
import { startScriptedProvider } from '../../../src/testing/scripted/provider.js';
import { jsonHeaders, send, type Sent } from './client.js';
import { latch } from './waiting.js';

export const PROVIDER_KEYS = { MAIN_KEY: 'main-secret', CLAUDE_KEY: 'claude-secret' };
export const USUAL_REPLY = { text: 'Hello there, and welcome.', usage: { input: 1000, output: 100 } };

export type Providers = Awaited<ReturnType<typeof startProviders>>;
export type Server = Awaited<ReturnType<typeof startServer>>;

/** Three scripted providers, and the section of a policy that points at them. */
export async function startProviders() {
  const [main, spare, claude] = await Promise.all([1, 2, 3].map(() => startScriptedProvider()));
  for (const provider of [main, spare, claude]) provider.always(USUAL_REPLY);
  const pause = latch();
  return {
    byName: { main, spare, claude },
    section: {
      main: { api: 'openai', base_url: main.url, api_key_env: 'MAIN_KEY' },
      spare: { api: 'openai', base_url: spare.url },
      claude: { api: 'anthropic', base_url: claude.url, api_key_env: 'CLAUDE_KEY' },
    },
    /** Holds back every reply that was told to pause. */
    pause,
    requests: () => [main, spare, claude].flatMap(({ requests }) => requests),
    close: () => Promise.all([main, spare, claude].map((provider) => provider.close())),
  };
}

/** Serves an engine in this process, so that a test shares its policy, store and clock. */
export async function startServer(parts: () => Omit<Context, 'caller'>) {
  const { serveContext } = await import('../../../src/app/serve-context.js');
  const state = {
    log: [],
    /** Rises when a request arrives. */
    keysChecked: 0,
    /** The store's methods that fail, as in an outage. */
    failing: [] as string[],
  };
  const outage = () => Promise.reject(new StoreUnavailableError('The store is down.'));
  const { store: real } = parts();
  function get(kind, id) {
    if (kind === 'key') state.keysChecked++;
    return real.get(kind, id);
  }
  const store = new Proxy(real, {
    get: (_real, method: string) =>
      state.failing.includes(method) ? outage : method === 'get' ? get : real[method],
  });
  const log = new Writable({
    write(line, _encoding, done) {
      state.log.push(JSON.parse(line));
      done();
    },
  });
  const context = () => ({ ...parts(), store, caller: { name: 'server' } });
  const listening = await serveContext(context, { port: 0, env: PROVIDER_KEYS, log });
  let closing: Promise<void>;
  return Object.assign(state, {
    url: listening.url,
    engine: createHoldpoint(context),
    close: () => (closing ??= listening.close()),
  });
}

/** For a node test: a server in front of scripted providers. 10,000 tokens out cost $1.00, unless `more` has models. */
export async function newGateway(test: TestContext, more = {}, limitsVariable = '') {
  const providers = await startProviders();
  const price = { input: 0, output: 100 };
  const models = { atlas: { provider: 'main', price }, sonata: { provider: 'claude', price } };
  const policy = loadPolicy({ document: { providers: providers.section, models, ...more } });
  const limits = limitsFrom({ HOLDPOINT_LIMITS: limitsVariable });
  const parts = { policy, limits, store: openMemoryStore(), clock: new ScenarioClock() };
  const server = await startServer(() => parts);
  test.after(async () => {
    providers.pause.open();
    server.failing = [];
    await server.close();
    await providers.close();
  });
  const { key } = succeeded(await server.engine.keys.create({ name: 'olga', role: 'operator' }));

  /** Sends as the operator "olga", in the plan "monday". */
  const call = (sent: Sent, headers = {}) =>
    send(server.url, {
      ...sent,
      headers: jsonHeaders(key, { 'x-holdpoint-plan': 'monday', ...sent.headers, ...headers }),
    });

  async function history(): Promise<string[]> {
    const types = [];
    for await (const { event_type } of server.engine.audit.export('monday')) types.push(event_type);
    return types;
  }

  const { byName, pause } = providers;
  return { ...byName, pause, parts, server, engine: server.engine, key, call, history };
}
