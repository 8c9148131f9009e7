import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { describeError } from '../../../core/errors.js';
import type { RunEnd } from '../domain/run.js';
import { outputTooLarge, runnable, type Runner, runnerFailed } from './runner.js';

export interface Program {
  /** The operator's own text, for the shell. Nothing of a task is ever part of it. */
  readonly command: string;
  readonly cwd?: string;
  readonly env: () => Readonly<Record<string, string | undefined>>;
  /** Sees the program's errors before they are cut to length, since half of a key would not be recognised. */
  readonly redacted: (text: string) => string;
}

/** EX_DATAERR: the task itself is at fault, so another attempt would not help. */
const FINAL_STATUS = 65;
const KEPT_ERROR_CHARACTERS = 2000;
const BUFFERED_ERROR_CHARACTERS = 65_536;
const LINGER_MILLISECONDS = 2000;
const HAS_GROUPS = process.platform !== 'win32';

/** Ends the program together with whatever it started, which would otherwise hold its output open. */
function kill(child: ChildProcess): void {
  try {
    if (HAS_GROUPS && child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // It has gone already.
  }
}

// The program starts only at a first line of input, which is sent once its guard is there.
const ONCE_GUARDED = 'read -r _ && exec /bin/sh -c "$1"';
// The guard's input closes when the worker dies, however it dies. A line of input dismisses it.
const GUARD = 'read -r _ || kill -s KILL -- "-$1"';

/** Starts a program, and beside it a guard that ends the program's group if the worker dies first. */
function start({ command, cwd, env }: Program): ChildProcessWithoutNullStreams {
  if (!HAS_GROUPS) return spawn(command, { shell: true, cwd, env: env() });
  // In groups of their own, both are spared the Ctrl-C that asks the worker to finish gently.
  const child = spawn('/bin/sh', ['-c', ONCE_GUARDED, 'sh', command], { cwd, env: env(), detached: true });
  if (child.pid === undefined) return child;
  const guard = spawn('/bin/sh', ['-c', GUARD, 'sh', String(child.pid)], {
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', (error) => child.emit('error', error));
  if (guard.pid === undefined) {
    kill(child);
    return child;
  }
  guard.stdin.on('error', () => undefined);
  child.on('close', () => guard.stdin.end('\n'));
  child.stdin.write('\n');
  return child;
}

function failure(status: number | null, signal: string | null, errorText: string): RunEnd {
  const how = status === null ? `was ended by ${signal}` : `exited with status ${status}`;
  const message = `The program ${how}. ${errorText.slice(-KEPT_ERROR_CHARACTERS).trim()}`.trim();
  return runnerFailed(message, status === FINAL_STATUS ? 'final' : 'transient');
}

/** Starts a program for each task, with the task as JSON on its standard input, and takes its output. */
export function execRunner(program: Program): Runner {
  return (claim, { signal, max_output_bytes }) =>
    new Promise((resolve) => {
      const child = start(program);
      child.on('error', (error) =>
        resolve(runnerFailed(`The program could not start: ${describeError(error)}`)),
      );
      // With no file descriptors left, it does not even have streams.
      if (child.pid === undefined) return;
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('error', (error) => {
          resolve(runnerFailed(`The program's output could not be read: ${describeError(error)}`));
          kill(child);
        });
      }
      const output: Buffer[] = [];
      let [size, errorText] = [0, ''];
      signal.addEventListener('abort', () => kill(child), { once: true });
      child.stdout.on('data', (chunk: Buffer) => {
        if ((size += chunk.length) <= max_output_bytes) return void output.push(chunk);
        resolve(outputTooLarge(max_output_bytes));
        kill(child);
      });
      child.stderr
        .setEncoding('utf8')
        .on('data', (text: string) => (errorText = (errorText + text).slice(-BUFFERED_ERROR_CHARACTERS)));
      // A program need not read its task.
      child.stdin.on('error', () => undefined).end(`${JSON.stringify(runnable(claim))}\n`);
      // Something that it left running may keep its output open, and must not turn its end into a time-out.
      let leftovers: NodeJS.Timeout | undefined;
      child.on('exit', () => {
        leftovers = setTimeout(
          () => [child.stdout, child.stderr].forEach((stream) => stream.destroy()),
          LINGER_MILLISECONDS,
        );
      });
      child.on('close', () => clearTimeout(leftovers));
      child.on('close', (status, signalName) =>
        resolve(
          status === 0
            ? { kind: 'completed', result: Buffer.concat(output).toString() }
            : failure(status, signalName, program.redacted(errorText)),
        ),
      );
    });
}
