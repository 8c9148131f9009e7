import { repeatable, seconds, wholeNumber } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { warn } from '../output.js';
import { progressLine } from '../progress.js';
import type { Result } from '../result.js';
import { whenStopped } from '../signals.js';

interface Options {
  readonly drain?: boolean;
  readonly concurrency?: number;
  readonly lease?: number;
  readonly defaultModel?: string;
  readonly model?: string;
  readonly exec?: string;
  readonly passEnv?: readonly string[];
  readonly timeout?: number;
  readonly maxAttempts?: number;
  readonly maxOutput?: number;
}

async function run(cli: Cli, options: Options): Promise<Result> {
  const progress = progressLine(cli);
  const engine = await openEngine(cli, { policy: true, makesStore: true, actor: 'worker' });
  const worker = engine.worker({
    exec: options.exec,
    pass_env: options.passEnv,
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
  void whenStopped(cli, () => worker.hangUp(), ['SIGHUP']).then(() => worker.stop());
  const tally = await worker.run({ drain: options.drain });
  const hint = tally.failed > 0 ? ' "holdpoint task list --status failed" says why.' : '';
  return { json: tally, text: [`${tally.completed} completed, ${tally.failed} failed.${hint}`] };
}

export const worker: CliCommand = {
  description: 'run queued tasks, each only on a model that can do it',
  params: {
    '--drain': 'exit when nothing is left to run or wait for',
    '--concurrency <number>': { help: 'tasks at once (default: 4)', parse: wholeNumber },
    '--lease <seconds>': {
      help: "how long a dead worker's task waits before another takes it (default: 30)",
      parse: seconds,
    },
    '--default-model <name>': "the worker's default model (default: routing.default_model)",
    '--model <name>': 'run everything on this model, unchecked',
    '--exec <command>': 'a shell command that gets each task as JSON on standard input',
    '--pass-env <name>': {
      help: "give that command this variable, even if it holds a provider's key (repeatable)",
      parse: repeatable,
    },
    '--timeout <seconds>': { help: 'the time limit of one attempt (default: 600)', parse: seconds },
    '--max-attempts <number>': {
      help: 'attempts before a passing fault fails a task (default: 5)',
      parse: wholeNumber,
    },
    '--max-output <bytes>': { help: 'the largest result (default: 1 MiB)', parse: wholeNumber },
  },
  run,
};
