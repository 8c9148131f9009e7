import { InvalidArgumentError } from 'commander';
import { SAVED_MILLISECONDS, untilStill } from '../../app/watch-files.js';
import { describeError } from '../../core/errors.js';
import { seconds } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { storeLocation } from '../engine.js';
import { badInput } from '../failure.js';
import { write } from '../output.js';
import type { Result } from '../result.js';
import { onSignals, whenStopped } from '../signals.js';

function portNumber(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('Give a port from 0 to 65535; 0 picks a free one.');
}

async function run(
  cli: Cli,
  { host, port, grace }: { host: string; port: number; grace?: number },
): Promise<Result> {
  // Left to itself on a large machine, V8 lets the heap grow to four times what is live.
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=100');
  const { serve: start } = await import('../../serve.js');
  const { policyFile: policy, env, stderr: log } = cli;
  const options = { policy, store: await storeLocation(cli), env, log, host, port, grace_seconds: grace };
  await untilStill([policy], SAVED_MILLISECONDS);
  const server = await start(options).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
    throw badInput(
      `Cannot listen on ${host}:${port}: ${describeError(error)}. Choose another --host or --port.`,
    );
  });
  const stopped = whenStopped(cli, () => server.hangUp());
  onSignals(cli, ['SIGHUP'], () => void server.reloadWhenStill());
  cli.atEnd(() => server.close());
  await write(cli.stdout, `listening on ${server.url}\n`);
  await stopped;
  return {};
}

export const serve: CliCommand = {
  description: 'put the engine in front of real providers, for any OpenAI or Anthropic client',
  params: {
    '--host <address>': { help: 'the address to listen on', default: '127.0.0.1' },
    '--port <number>': { help: 'the port; 0 picks a free one', parse: portNumber, default: 4100 },
    '--grace <seconds>': {
      help: 'how long running requests may go on after a stop signal (default: 25)',
      parse: seconds,
    },
  },
  run,
};
