import assert from 'node:assert/strict';
import { Writable } from 'node:stream';
import type { TestContext } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { type Holdpoint, openHoldpoint } from '../../src/index.js';
import { serve } from '../../src/serve.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';

export const PROVIDER_KEY = 'the-provider-key';
export const PLAN = 'ticket-42';

/** What a client is given, in place of its provider's address and key. */
export interface Connection {
  baseURL: string;
  apiKey: string;
  fetch?: typeof fetch;
}

type Options = { policy: { document: object }; store: string; env: Record<string, string> };
type Opened = { connection: Connection; holdpoint: Holdpoint; close(): Promise<void> };

export interface Door {
  name: string;
  open(options: Options, loopback: string): Promise<Opened>;
}

export const SERVER: Door = {
  name: 'the server',
  async open(options) {
    const log = new Writable({ write: (_chunk, _encoding, done) => done() });
    const server = await serve({ ...options, port: 0, log });
    const made = await server.holdpoint.keys.create({ name: 'agent', role: 'agent', plan: PLAN });
    assert.ok(made.ok);
    const connection = { baseURL: `${server.url}/v1`, apiKey: made.value.key };
    return { connection, holdpoint: server.holdpoint, close: () => server.close() };
  },
};

const LIBRARY: Door = {
  name: "the library's fetch",
  async open(options, loopback) {
    const holdpoint = openHoldpoint(options);
    const connection = { baseURL: loopback, apiKey: 'unused', fetch: holdpoint.fetch({ plan: PLAN }) };
    return { connection, holdpoint, close: () => holdpoint.close() };
  },
};

export const DOORS = [SERVER, LIBRARY];

/** For each API, `API-large` takes tools and `API-small` does not. */
function policyFor(base_url: string, guardrails: object): object {
  const chatModels = ['openai', 'anthropic'].flatMap((provider) => {
    const price = { input: 3, output: 15, cache_read: 0.3 };
    const shared = { provider, context_tokens: 128_000, max_output_tokens: 4000, price };
    return [
      [`${provider}-large`, { ...shared, id: 'atlas-1', tool_calling: true }],
      [`${provider}-small`, { ...shared, id: 'wren-1', tool_calling: false }],
    ];
  });
  return {
    version: 1,
    providers: {
      openai: { api: 'openai', base_url, api_key_env: 'PROVIDER_KEY' },
      anthropic: { api: 'anthropic', base_url, api_key_env: 'PROVIDER_KEY' },
    },
    models: {
      ...Object.fromEntries(chatModels),
      indexer: { provider: 'openai', id: 'indexer-1', price: { input: 0.1, output: 0 } },
      painter: { provider: 'openai', id: 'painter-1', price: { per_image: 0.04 } },
      scribe: { provider: 'openai', id: 'scribe-1', price: { per_audio_minute: 0.6 } },
    },
    routing: { tiers: { openai: 'openai-small', anthropic: 'anthropic-small' } },
    guardrails: { max_cost: 5, ...guardrails },
  };
}

/** Holdpoint behind `door`, in front of a scripted provider; both close when the test ends. */
export async function enter(test: TestContext, door: Door, guardrails: object = {}, more: object = {}) {
  const provider = await startScriptedProvider();
  test.after(() => provider.close());
  const options = {
    policy: { document: { ...policyFor(provider.url, guardrails), ...more } },
    store: 'memory',
    env: { PROVIDER_KEY },
  };
  const { connection, holdpoint, close } = await door.open(options, provider.url);
  test.after(close);

  /** The plan's money. A plan that was never opened has used none. */
  async function money(): Promise<{ spent: number; held: number }> {
    const plan = await holdpoint.plans.show(PLAN);
    if (!plan.ok) return { spent: 0, held: 0 };
    return { spent: Number(plan.value.spent), held: Number(plan.value.held) };
  }
  return { provider, connection, holdpoint, money };
}

/** Waits for something that happens in the background; the test's time-out ends a wait in vain. */
export async function until(test: TestContext, holds: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await holds())) await setTimeout(5, undefined, { signal: test.signal });
}

export const NEVER = new Promise<never>(() => undefined);

export function deferred(): { promise: Promise<void>; resolve: () => void } {
  let resolve = (): void => undefined;
  const promise = new Promise<void>((settle) => (resolve = () => settle()));
  return { promise, resolve };
}
