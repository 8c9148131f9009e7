import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const BIN = join(ROOT, 'dist', 'cli', 'bin.js');
export const RUN_TEST = join(ROOT, 'scripts', 'run-test.cjs');
export const CUCUMBER = join(ROOT, 'node_modules', '@cucumber', 'cucumber', 'bin', 'cucumber.js');

// Setting up talks on standard error, which leaves standard output to the likes of `npm pack --json`.
export const TO_STDERR = ['ignore', 2, 2];

/** Runs a script with this Node, from the repository's root. Says whether it succeeded. */
export function runNode(args, stdio = 'inherit') {
  return spawnSync(process.execPath, args, { cwd: ROOT, stdio }).status === 0;
}

/** On Windows `npm` is a batch file, so the npm that started us is run as a script where it is known. */
export function runNpm(args, stdio = 'inherit') {
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) return runNode([npm, ...args], stdio);
  return spawnSync('npm', args, { cwd: ROOT, stdio, shell: process.platform === 'win32' }).status === 0;
}

export function giveUp(message) {
  console.error(message);
  process.exit(1);
}
