import { InvalidArgumentError } from 'commander';
import { describeError } from '../../core/errors.js';
import { nonEmpty, seconds } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { badInput } from '../failure.js';
import { write } from '../output.js';
import type { Result } from '../result.js';
import { untilStopped } from '../signals.js';
import { storeLocation } from '../engine.js';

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
  const { serve } = await import('../../serve.js');
  const options = {
    policy: cli.policyFile,
    store: await storeLocation(cli),
    env: cli.env,
    log: cli.stderr,
    host,
    port,
    grace_seconds: grace,
  };
  const server = await serve(options).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
    throw badInput(
      `Cannot listen on ${host}:${port}: ${describeError(error)}. Choose another --host or --port.`,
    );
  });
  const reload = (): void => server.reloadPolicy();
  await untilStopped(
    async (stopped) => {
      process.on('SIGHUP', reload);
      try {
        await write(cli.stdout, `listening on ${server.url}\n`);
        await stopped;
      } finally {
        await server.close();
        process.off('SIGHUP', reload);
      }
    },
    () => server.hangUp(),
  );
  return {};
}

export const addServe: AddCommand = (program, action) => {
  program
    .command('serve')
    .description('put the engine in front of real providers, for any OpenAI or Anthropic client')
    .option('--host <address>', 'the address to listen on', nonEmpty, '127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', portNumber, 4100)
    .option(
      '--grace <seconds>',
      'how long running requests may go on after a stop signal (default: 25)',
      seconds,
    )
    .action(action(run));
};
