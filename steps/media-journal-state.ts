import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { After, Given } from '@cucumber/cucumber';
import { parse } from 'yaml';
import { type OpenedHoldpoint, openHoldpoint } from '../src/index.js';
import { earlier } from '../src/testing/expect.js';
import { type ScriptedProvider, startScriptedProvider } from '../src/testing/scripted/provider.js';
import { latch } from '../test/server/support/waiting.js';
import {
  cutShort,
  garbage,
  recording,
  screenRecording,
  silence,
  speech,
} from '../test/support/recordings.js';
import { pathOf, terminalOf, writeFile } from './cli-state.js';

export const DAY = '20260301';
export const SEGMENT = 'desk/090000_300';
export const DESCRIPTION = '{"description": "An editor is open."}';

/** One scenario's journal, with the policy, store and provider that go with it. */
export interface Journal {
  readonly provider: ScriptedProvider;
  readonly policy: Record<string, Record<string, unknown>>;
  /** Holds back every reply that was told to pause. */
  readonly pause: ReturnType<typeof latch>;
  /** Run last to first, before the scenario's folder is removed. */
  readonly closers: (() => unknown)[];
  engine?: OpenedHoldpoint;
  /** What `snapshot` gave, and how many requests there had been, before the latest run. */
  before?: { files: object; requests: number };
}

const journals = new WeakMap<object, Journal>();

export const journalOf = (world: object): Journal => earlier(journals.get(world), 'Given a journal');

export function engineOf(world: object): OpenedHoldpoint {
  return (journalOf(world).engine ??= openHoldpoint({ policy: pathOf(world, 'holdpoint.yaml'), env: {} }));
}

export const inSegment = (world: object, name: string): string =>
  pathOf(world, `journal/chronicle/${DAY}/${SEGMENT}/${name}`);

export function place(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function recordingOf(content: string, name: string): Buffer {
  const [, frames] = /^(\d+) screens?$/.exec(content) ?? [];
  const makers = {
    speech: () => speech('The meeting has moved to Friday.'),
    'speech that was cut short': () =>
      cutShort(speech('The meeting has moved to Friday, because the room is taken on every other day.')),
    silence: () => silence(2),
    'damaged silence': () => cutShort(recording('wav', '-i', silence(2))),
    garbage: () => garbage(name.replace(/.*\./, '')),
    'a masked screen': () => screenRecording({ frames: 1, masked: 'covered' }),
  };
  return readFileSync(frames ? screenRecording({ frames: Number(frames) }) : makers[content]());
}

/** Everything in the journal, hidden files too, with what would show a change. */
export function snapshot(world: object): Record<string, object> {
  const root = pathOf(world, 'journal');
  const found = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => join(root, name));
  return Object.fromEntries(
    found.map((path) => {
      const stats = statSync(path);
      const content = stats.isFile() ? readFileSync(path, 'base64') : null;
      return [relative(root, path), { content, inode: stats.ino, changed: stats.mtimeMs }];
    }),
  );
}

function savePolicy(world: object): void {
  const { policy, engine } = journalOf(world);
  writeFile(world, 'holdpoint.yaml', JSON.stringify(policy));
  engine?.reloadPolicy();
}

Given('a journal whose models charge $0.01 for each answer', async function () {
  const provider = await startScriptedProvider();
  provider.always({
    model: 'scribe',
    text: 'The meeting has moved to Friday.',
    usage: { input: 60, output: 0 },
  });
  provider.always({ text: DESCRIPTION, usage: { input: 10, output: 1000 } });
  const chat = { provider: 'main', context_tokens: 100_000, price: { input: 0, output: 10 } };
  const policy = {
    providers: { main: { api: 'openai', base_url: provider.url } },
    models: {
      scribe: { provider: 'main', price: { per_audio_minute: 0.01 } },
      atlas: { ...chat, vision: true },
      sage: { ...chat, vision: true },
      wren: { ...chat, vision: false },
    },
    routing: { tiers: { default: 'wren', look: 'atlas' } },
    media: { transcribe_model: 'scribe', describe_tier: 'look' },
  };
  journals.set(this, { provider, policy, pause: latch(), closers: [] });
  mkdirSync(pathOf(this, 'journal'));
  savePolicy(this);
});

Given("the journal's policy sets {string} to {string}", function (path: string, value: string) {
  const keys = path.split('.');
  const last = keys.pop();
  keys.reduce((section, key) => (section[key] ??= {}), journalOf(this).policy)[last] = parse(value);
  savePolicy(this);
});

Given("the journal's policy has no {string}", function (path: string) {
  const [section, key] = path.split('.');
  delete journalOf(this).policy[section][key];
  savePolicy(this);
});

After({ tags: '@files or @interface' }, async function () {
  const journal = journals.get(this);
  if (!journal) return;
  journal.pause.open();
  for (const close of journal.closers.reverse()) await close();
  await journal.engine?.close();
  await journal.provider.close();
  rmSync(terminalOf(this).folder, { recursive: true, force: true });
});
