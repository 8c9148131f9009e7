import { nonEmpty, seconds, wholeNumber } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { withEngine } from '../engine.js';
import { warn } from '../output.js';
import { progressLine } from '../progress.js';
import type { Result } from '../result.js';
import { untilStopped } from '../signals.js';

interface Options {
  readonly drain?: boolean;
  readonly concurrency?: number;
  readonly lease?: number;
  readonly defaultModel?: string;
  readonly model?: string;
  readonly exec?: string;
  readonly providerKeys?: boolean;
  readonly timeout?: number;
  readonly maxAttempts?: number;
  readonly maxOutput?: number;
}

async function work(cli: Cli, options: Options): Promise<Result> {
  const progress = progressLine(cli.stderr);
  const tally = await withEngine(cli, { policy: true, makesStore: true, actor: 'worker' }, (engine) => {
    const worker = engine.worker({
      exec: options.exec,
      provider_keys: options.providerKeys,
      cwd: cli.cwd,
      concurrency: options.concurrency,
      lease_seconds: options.lease,
      timeout_seconds: options.timeout,
      max_attempts: options.maxAttempts,
      max_output_bytes: options.maxOutput,
      default_model: options.defaultModel,
      model: options.model,
      onProgress: ({ completed, failed, running }) =>
        progress.show(`${completed} completed, ${failed} failed, ${running} running`),
      warn(message) {
        progress.clear();
        warn(cli, message);
      },
    });
    return untilStopped(
      (stopped) => {
        void stopped.then(() => worker.stop());
        return worker.run({ drain: options.drain });
      },
      () => worker.hangUp(),
      ['SIGHUP'],
    );
  }).finally(() => progress.clear());
  const hint = tally.failed > 0 ? ' "holdpoint task list --status failed" says why.' : '';
  return { json: tally, text: [`${tally.completed} completed, ${tally.failed} failed.${hint}`] };
}

export const addWorker: AddCommand = (program, action) => {
  program
    .command('worker')
    .description('run queued tasks, each only on a model that can do it')
    .option('--drain', 'exit when nothing is left to run or wait for')
    .option('--concurrency <number>', 'tasks at once (default: 4)', wholeNumber)
    .option(
      '--lease <seconds>',
      "how long a dead worker's task waits before another takes it (default: 30)",
      seconds,
    )
    .option('--default-model <name>', "the worker's default model (default: routing.default_model)", nonEmpty)
    .option('--model <name>', 'run everything on this model, unchecked', nonEmpty)
    .option('--exec <command>', 'a shell command that gets each task as JSON on standard input', nonEmpty)
    .option('--no-provider-keys', "keep the providers' keys out of that command's environment (recommended)")
    .option('--timeout <seconds>', 'the time limit of one attempt (default: 600)', seconds)
    .option(
      '--max-attempts <number>',
      'attempts before a passing fault fails a task (default: 5)',
      wholeNumber,
    )
    .option('--max-output <bytes>', 'the largest result (default: 1 MiB)', wholeNumber)
    .action(action(work));
};
