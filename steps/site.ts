import { After } from '@cucumber/cucumber';
import { expect } from 'chai';
import { parse } from 'yaml';
import { collect } from '../src/engine/collect.js';
import { ticketOf } from '../src/testing/agent.js';
import { earlier } from '../src/testing/expect.js';
import { openJournal } from '../src/testing/journal.js';
import type { Scenario } from '../src/testing/scenario.js';
import type { Exchange } from '../test/server/support/client.js';
import type { FormBrowser } from '../test/server/support/form-browser.js';
import type { Providers, Server } from '../test/server/support/gateway.js';
import { type Run, Terminal } from '../test/support/terminal.js';
import { scenarioOf } from './world.js';

/** What one scenario of features/interfaces has set up, and what it last saw. */
export interface Site {
  readonly terminal: Terminal;
  /** What `<name>` stands for in a step. A key's secret is under the key's name. */
  readonly placeholders: Map<string, string>;
  /** For the next command only. */
  stdin?: string;
  run?: Run;
  providers?: Providers;
  server?: Server;
  browser?: FormBrowser;
  /** The secret of the caller's key. */
  key?: string;
  /** Laid over those of every later request. Null leaves one out. */
  readonly headers: Record<string, string | null>;
  exchange?: Exchange;
  /** The request that was left under way. */
  open?: Exchange;
  /** The latest JSON-RPC exchange, which may be an operator's. */
  rpc?: Exchange;
}

const sites = new WeakMap<object, Site>();

export function siteOf(world: object): Site {
  if (!sites.has(world)) sites.set(world, { terminal: new Terminal(), placeholders: new Map(), headers: {} });
  return sites.get(world);
}

export const lastRun = (world: object): Run => earlier(siteOf(world).run, 'When I run "holdpoint check"');

export const lastExchange = (world: object): Exchange =>
  earlier(siteOf(world).exchange, 'When the agent sends a chat request to "atlas"');

export const providersOf = (world: object): Providers =>
  earlier(siteOf(world).providers, 'Given scripted providers');

/** Placeholders for what the published steps have made. */
const PUBLISHED: Record<string, (scenario: Scenario) => string | Promise<string>> = {
  async approval({ driver }) {
    const approvals = await collect(driver.approvals.list());
    expect(approvals, 'the approvals that <approval> could mean').to.have.length(1);
    return approvals[0].id;
  },
  hold: (scenario) => ticketOf(scenario).hold_id,
  refusal: (scenario) => scenario.refusal.message,
  journal: async (scenario) => (await openJournal(scenario)).root,
  segment: async (scenario) => (await openJournal(scenario)).folder,
};

/** Puts in each placeholder that is known, and leaves any other `<word>` as it is. */
export async function filled(world: object, text: string): Promise<string> {
  let result = text;
  for (const [whole, name] of text.matchAll(/<(\w+)>/g)) {
    const value = siteOf(world).placeholders.get(name) ?? (await PUBLISHED[name]?.(scenarioOf(world)));
    if (value !== undefined) result = result.replace(whole, () => value);
  }
  return result;
}

/** Fields are written as the inside of a YAML mapping: `max_tokens: 10, n: 2`. */
export async function fieldsIn(world: object, typed?: string | null) {
  return parse(`{ ${await filled(world, typed ?? '')} }`);
}

After({ tags: '@interface' }, async function () {
  const { providers, open, server } = sites.get(this) ?? {};
  providers?.pause.open();
  await open?.ended;
  await server?.close();
  await providers?.close();
});
