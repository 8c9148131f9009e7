import * as z from 'zod';
import { checkInput, functionSchema } from '../../core/input.js';
import { refuseUnknownModel } from '../../core/models/model.js';
import { nameSchema } from '../../core/routing/route.js';
import type { Context } from '../../engine/context.js';
import { InFlight } from '../../engine/in-flight.js';
import { estimateText } from '../../gateway/apis/common/estimate.js';
import { ConfigurationError, type Environment } from '../../policy/configuration.js';
import { type Tally, TaskLoop, type WorkerTerms } from './loop.js';
import { functionRunner, type TaskFunction } from './runners/function.js';
import { execRunner } from './runners/program.js';
import { ProviderKeys } from './runners/provider-keys.js';
import type { Runner } from './runners/runner.js';

const seconds = z.number().positive().max(86_400);

const optionsSchema = z
  .strictObject({
    /** Runs each task. With neither this nor `exec`, the prompt goes to the model's provider. */
    run: functionSchema<TaskFunction>().optional(),
    /** A shell command that gets each task as JSON on its standard input. */
    exec: z.string().min(1).optional(),
    cwd: z.string().optional(),
    env: z.custom<Environment>().optional(),
    /** With `false`, the program's environment lacks the providers' keys. */
    provider_keys: z.boolean().default(true),
    concurrency: z.int().min(1).max(10_000).default(4),
    lease_seconds: seconds.default(30),
    timeout_seconds: seconds.default(600),
    max_output_bytes: z
      .int()
      .min(1)
      .default(1024 * 1024),
    max_attempts: z.int().min(1).default(5),
    /** In place of the policy's `default_model`. */
    default_model: nameSchema.optional(),
    /** Runs on this model, unchecked, every task that names none. */
    model: nameSchema.optional(),
    onProgress: functionSchema<WorkerTerms['onProgress']>().optional(),
    warn: functionSchema<WorkerTerms['warn']>().optional(),
  })
  .refine(({ run, exec }) => !run || !exec, { path: ['exec'], error: 'must be left out when run is given' })
  .refine(({ run, provider_keys }) => !run || provider_keys, {
    path: ['provider_keys'],
    error: "cannot be false when run is given, since a function shares the worker's environment",
  });

export type WorkerOptions = z.input<typeof optionsSchema>;

export interface Worker {
  /** Works until it is stopped or, with `drain`, until nothing is left to run or wait for. */
  run(options?: { readonly drain?: boolean }): Promise<Tally>;
  /** Runs everything that is due now, and returns without waiting for anything else. */
  runDue(): Promise<Tally>;
  /** Takes no more tasks. `run` returns once the running ones have finished. */
  stop(): void;
  /** Also aborts the running tasks, and puts them back. */
  hangUp(): void;
}

export function createWorker(
  context: () => Context,
  options: WorkerOptions = {},
  engineEnv: Environment = process.env,
): Worker {
  const checked = checkInput("The worker's set of options", optionsSchema, options);
  if (!checked.ok) throw new ConfigurationError('invalid_request', checked.error.message);
  const { run, exec, cwd, model, default_model, warn, ...more } = checked.value;
  const { env = engineEnv, provider_keys, ...terms } = more;

  const { models } = context().policy;
  // A misspelt name would otherwise fail every task in the queue.
  if (!run && exec === undefined && model !== undefined && !models.find(model)) {
    throw new ConfigurationError('invalid_request', refuseUnknownModel(models, model).error.message);
  }

  const calls = new InFlight();
  let toProvider: Runner | undefined;
  const keys = new ProviderKeys(() => context().policy, [env, engineEnv, process.env]);
  const redacted = (text: string): string => keys.redacted(text);
  const programEnv = (): Environment => (provider_keys ? env : keys.removedFrom(env));
  const ownRunner = run
    ? functionRunner(run, redacted)
    : exec === undefined
      ? undefined
      : execRunner({ command: exec, cwd, env: programEnv, redacted });
  const loop = new TaskLoop(context, {
    ...terms,
    async runner(claim, setting) {
      const runner = ownRunner ?? toProvider;
      return runner ? keys.redacted(await runner(claim, setting)) : { kind: 'interrupted' };
    },
    calls_provider: !ownRunner,
    estimate: estimateText,
    worker_model: model ?? default_model,
    pin: model !== undefined,
    warn: warn ?? ((message) => process.emitWarning(message, 'HoldpointWarning')),
  });

  async function working(work: () => Promise<Tally>): Promise<Tally> {
    // The HTTP client and the providers' formats are loaded only by a worker that needs them.
    const gateway = ownRunner ? undefined : (await import('../../gateway/http.js')).openGateway(env, calls);
    if (gateway) toProvider = (await import('./runners/provider.js')).providerRunner(gateway);
    try {
      return await work();
    } finally {
      await calls.drained();
      await gateway?.close();
    }
  }
  return {
    run: ({ drain = false } = {}) => working(() => loop.run(drain)),
    runDue: () => working(() => loop.runDue()),
    stop: () => loop.stop(),
    hangUp: () => loop.hangUp(),
  };
}
