import { join } from 'node:path';
import { After, Given } from '@cucumber/cucumber';
import { earlier } from '../src/testing/expect.js';
import { journalOf, openJournal } from '../src/testing/journal.js';
import type { ScriptedProvider } from '../src/testing/scripted/provider.js';
import { writeFile } from './cli-state.js';
import { scenarioOf } from './world.js';

/** What lets commands and servers work on the journal of the published steps. */
interface Site {
  readonly provider: ScriptedProvider;
  /** Run last to first, before the journal is removed. */
  readonly closers: (() => unknown)[];
}

export const DESCRIPTION = {
  text: '{"description": "An editor is open."}',
  usage: { input: 10, output: 1000 },
};

const sites = new WeakMap<object, Site>();

export const siteOf = (world: object): Site => earlier(sites.get(world), 'Given a journal');
export const rootOf = (world: object): string => journalOf(scenarioOf(world)).root;
export const inSegment = (world: object, name: string): string =>
  join(journalOf(scenarioOf(world)).folder, name);

Given('a journal whose models charge $0.01 for each answer', async function () {
  const { startScriptedProvider } = await import('../src/testing/scripted/provider.js');
  const provider = await startScriptedProvider();
  sites.set(this, { provider, closers: [() => provider.close()] });
  provider.always({
    model: 'scribe',
    text: 'The meeting has moved to Friday.',
    usage: { input: 60, output: 0 },
  });
  provider.always(DESCRIPTION);
  const chat = { provider: 'main', context_tokens: 100_000, price: { input: 0, output: 10 } };
  const policy = {
    providers: { main: { api: 'openai', base_url: provider.url } },
    models: {
      scribe: { provider: 'main', price: { per_audio_minute: 0.01 } },
      atlas: { ...chat, vision: true },
      wren: { ...chat, vision: false },
    },
    routing: { tiers: { default: 'wren', look: 'atlas' } },
    media: {
      journal: (await openJournal(scenarioOf(this))).root,
      transcribe_model: 'scribe',
      describe_tier: 'look',
      follow_up: [{ prompt: 'Summarise this segment.' }],
    },
  };
  writeFile(this, 'holdpoint.yaml', JSON.stringify(policy));
});

After({ tags: '@interface' }, async function () {
  for (const close of sites.get(this)?.closers.reverse() ?? []) await close();
});
