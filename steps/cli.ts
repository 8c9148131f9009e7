import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Given, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { type CliRun, filled, type Terminal, terminalOf } from './cli-state.js';

const BIN = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));

// Only against a hang: a loaded machine can take several seconds to start a process.
const PATIENT = { timeout: 120_000 };

type Runner = (argv: string[], terminal: Terminal) => Promise<CliRun>;

/** Splits at spaces, except between single quotes. */
function argumentsOf(command: string): string[] {
  const words = [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
  expect(words[0], 'the program').to.equal('holdpoint');
  return words.slice(1);
}

function inProcess(input = (stdin: string): Readable => Readable.from([stdin])): Runner {
  return async (argv, { folder, env, stdin }) => {
    const { runCli } = await import('../src/cli/run.js');
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const printed = Promise.all([text(stdout), text(stderr)]);
    const status = await runCli(argv, { stdin: input(stdin), stdout, stderr, cwd: folder, env });
    stdout.end();
    stderr.end();
    const [out, err] = await printed;
    return { status, stdout: out, stderr: err };
  };
}

/** Throws what no command expects, as a bug would. */
function faultyInput(): Readable {
  return new Readable({
    read() {
      this.destroy(new TypeError('An injected fault.'));
    },
  });
}

function asProgram(readOutput: (stdout: Readable) => Promise<string> = text): Runner {
  return async (argv, { folder, env, stdin, cleanups }) => {
    const child = spawn(process.execPath, [BIN, ...argv], { cwd: folder, env });
    cleanups.push(() => child.kill('SIGKILL'));
    // The program may end without reading its input.
    child.stdin.on('error', () => undefined).end(stdin);
    const [stdout, stderr] = await Promise.all([
      readOutput(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status: child.exitCode, stdout, stderr };
  };
}

/** Its standard output is a file that is open only for reading. */
const withUnwritableOutput: Runner = async (argv, { folder, env, cleanups }) => {
  const output = openSync(BIN, 'r');
  const child = spawn(process.execPath, [BIN, ...argv], {
    cwd: folder,
    env,
    stdio: ['ignore', output, 'pipe'],
  });
  closeSync(output);
  cleanups.push(() => child.kill('SIGKILL'));
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout: '', stderr };
};

async function firstChunkOnly(stdout: Readable): Promise<string> {
  for await (const chunk of stdout) return String(chunk);
  return '';
}

export async function run(world: object, command: string, runner?: Runner): Promise<CliRun> {
  const terminal = terminalOf(world);
  const argv = argumentsOf(filled(world, command));
  // Cucumber cannot run inside Cucumber, so `holdpoint test` always gets a process of its own.
  const usual = argv.includes('test') ? asProgram() : inProcess();
  terminal.last = await (runner ?? usual)(argv, terminal);
  terminal.stdin = '';
  return terminal.last;
}

Given('the environment variable {word} is {string}', function (name: string, value: string) {
  terminalOf(this).env[name] = filled(this, value);
});

Given('standard input holds:', function (content: string) {
  terminalOf(this).stdin = content;
});

Given('I have run {string}', PATIENT, async function (command: string) {
  const { status, stdout, stderr } = await run(this, command);
  expect(status, stdout + stderr).to.equal(0);
});

When('I run {string}', PATIENT, async function (command: string) {
  await run(this, command);
});

When('I run {string} as a program', PATIENT, async function (command: string) {
  await run(this, command, asProgram());
});

When('I run {string} into a reader that leaves early', PATIENT, async function (command: string) {
  await run(this, command, asProgram(firstChunkOnly));
});

When('I run {string} with an output that cannot be written', PATIENT, async function (command: string) {
  await run(this, command, withUnwritableOutput);
});

When('I run {string} and meet a bug', PATIENT, async function (command: string) {
  await run(this, command, inProcess(faultyInput));
});
