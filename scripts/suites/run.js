import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readJsonLines } from '../files.js';
import { ROOT } from '../processes.js';

// Only there so that a suite that hangs is reported, with its output, instead of holding up CI.
const TIME_LIMIT_MINUTES = 30;

/** What went wrong with a suite that none of its tests accounts for. */
function mishap({ tests, finished }, code, signal) {
  if (signal) return `ended by ${signal} (a suite may take ${TIME_LIMIT_MINUTES} minutes)`;
  if (code !== 0 && !tests.some(({ status }) => status === 'failed')) return `crashed with status ${code}`;
  if (tests.length === 0) return 'ran no test';
  return finished ? undefined : 'stopped before its end';
}

/**
 * A suite is `{ name, args(resultsFile), read(records) }`: the arguments for Node, and how to turn the
 * JSON Lines that it writes into `{ tests: [{ name, status }], finished }`. It is part of `npm test` if it
 * has `quick`, and it may have a `skip()` that gives the reason why it cannot run here.
 */
export async function runSuite(suite, resultsFile) {
  const excuse = suite.skip?.();
  if (excuse) return { output: '', tests: [{ name: excuse, status: 'skipped' }] };
  const child = spawn(
    process.execPath,
    ['--disable-warning=ExperimentalWarning', ...suite.args(resultsFile)],
    {
      cwd: ROOT,
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIME_LIMIT_MINUTES * 60_000,
      killSignal: 'SIGKILL',
    },
  );
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  }
  const [code, signal] = await once(child, 'close');
  const results = suite.read(readJsonLines(resultsFile));
  const name = mishap(results, code, signal);
  return { output, tests: name ? [...results.tests, { name, status: 'failed' }] : results.tests };
}
