import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../../dist/cli/bin.js', import.meta.url));

export interface Launch {
  /** A command that replaces itself with Node, as `nsenter` does. */
  readonly through?: string[];
  readonly nodeOptions?: string[];
  readonly env?: Record<string, string>;
}

export type Program = ReturnType<typeof startProgram>;

/** Runs the built command line. */
export function startProgram(
  argv: string[],
  cwd: string,
  { through = [], nodeOptions = [], env }: Launch = {},
) {
  const [command, ...args] = [...through, process.execPath, ...nodeOptions, BIN, ...argv];
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  const ended = once(child, 'close').then(([status, signal]) => (status ?? signal) as number | string);
  function close(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal);
    return ended;
  }
  /** Waits for `serve` to say where it listens. */
  async function address(): Promise<string> {
    for (;;) {
      const url = /listening on (\S+)\n/.exec(printed.stdout)?.[1];
      if (url) return url;
      const end = await Promise.race([once(child.stdout, 'data'), ended]);
      if (!Array.isArray(end)) throw new Error(`The server ended with ${end}: ${printed.stderr}`);
    }
  }
  return { child, printed, ended, address, close };
}

/** A frame of a stack trace, as printed or inside a line of the JSON log. */
export const STACK_FRAME = /(\n|\\n) +at \S/;

/** How many of them SIGKILL ended. */
export const countKills = (programs: Program[]): number =>
  programs.filter(({ child }) => child.signalCode === 'SIGKILL').length;
