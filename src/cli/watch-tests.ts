import { type ChildProcess, spawn } from 'node:child_process';
import { SAVED_MILLISECONDS, watchFiles } from '../app/watch-files.js';
import { describeError } from '../core/errors.js';
import type { Cli } from './cli.js';
import { warn } from './output.js';
import { whenStopped } from './signals.js';

/**
 * Runs this command line again, without `--watch`, whenever one of the files changes. Each run is a new process,
 * since a process loads a team's step files only once.
 */
export async function watchTests(cli: Cli, files: () => readonly string[]): Promise<void> {
  const command = [...process.execArgv, ...process.argv.slice(1).filter((word) => word !== '--watch')];
  let child: ChildProcess | undefined;
  let isDue = false;

  function start(): void {
    isDue = child !== undefined;
    if (child) return;
    child = spawn(process.execPath, command, {
      cwd: cli.cwd,
      env: cli.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    child.stdout?.pipe(cli.stdout, { end: false });
    child.stderr?.pipe(cli.stderr, { end: false });
    child.on('error', (error) => warn(cli, `The tests could not be started: ${error.message}.`));
    child.on('close', () => {
      child = undefined;
      if (isDue) start();
      else cli.stderr.write('\nWatching for changes. Press Ctrl-C to stop.\n\n');
    });
  }

  const stopWatching = watchFiles(
    files,
    start,
    (error) => warn(cli, `The files cannot be watched: ${describeError(error)}.`),
    SAVED_MILLISECONDS,
  );
  // The watcher's own timer does not keep the process alive.
  const alive = setInterval(() => undefined, 60_000);
  await whenStopped(cli);
  clearInterval(alive);
  stopWatching();
  child?.removeAllListeners('close').kill();
}
