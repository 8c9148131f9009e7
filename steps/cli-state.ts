import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { After } from '@cucumber/cucumber';

export interface CliRun {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** One scenario's terminal: an empty folder, an empty environment, and the last command's result. */
export interface Terminal {
  readonly folder: string;
  readonly env: Record<string, string>;
  /** What `<name>` stands for in a step's text, such as `<server>`. */
  readonly placeholders: Map<string, string>;
  readonly cleanups: (() => unknown)[];
  /** For the next command only. */
  stdin: string;
  last?: CliRun;
}

// Keyed by the World, whose class belongs to the capability steps.
const terminals = new WeakMap<object, Terminal>();

export function terminalOf(world: object): Terminal {
  const terminal = terminals.get(world) ?? {
    folder: mkdtempSync(join(tmpdir(), 'holdpoint-cli-')),
    env: {},
    placeholders: new Map(),
    cleanups: [],
    stdin: '',
  };
  terminals.set(world, terminal);
  return terminal;
}

export function filled(world: object, text: string): string {
  const { placeholders } = terminalOf(world);
  return text.replace(/<(\w+)>/g, (whole, name: string) => placeholders.get(name) ?? whole);
}

export function pathOf(world: object, name: string): string {
  return join(terminalOf(world).folder, name);
}

export function writeFile(world: object, name: string, content: string | Uint8Array): void {
  const path = pathOf(world, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function lastRun(world: object): CliRun {
  const { last } = terminalOf(world);
  if (!last) throw new Error('No command has been run in this scenario.');
  return last;
}

After({ tags: '@interface' }, async function () {
  const terminal = terminals.get(this);
  if (!terminal) return;
  for (const cleanup of terminal.cleanups) await cleanup();
  rmSync(terminal.folder, { recursive: true, force: true });
});
