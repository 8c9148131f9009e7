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
import type { Runner } from './runners/runner.js';
import { Secrets } from './runners/secrets.js';

const seconds = z.number().positive().max(86_400);

const optionsSchema = z
  .strictObject({
    /** Runs each task. With neither this nor `exec`, the prompt goes to the model's provider. */
    run: functionSchema<TaskFunction>().optional(),
    /** A shell command that gets each task as JSON on its standard input. */
    exec: z.string().min(1).optional(),
    cwd: z.string().optional(),
    env: z.custom<Environment>().optional(),
    /** The variables that the program gets although they hold a provider's key or another secret. */
    pass_env: z.array(z.string().min(1)).readonly().optional(),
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
  .refine(({ exec, pass_env }) => exec !== undefined || !pass_env, {
    path: ['pass_env'],
    error: 'must be left out unless exec is given',
  });

const runSchema = z.strictObject({ drain: z.boolean().default(false) });

function checked<T>(schema: z.ZodType<T>, options: unknown): T {
  const outcome = checkInput("The worker's set of options", schema, options);
  if (outcome.ok) return outcome.value;
  throw new ConfigurationError('invalid_request', outcome.error.message);
}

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
  storeLocation?: string,
): Worker {
  const { run, exec, cwd, model, default_model, warn, ...more } = checked(optionsSchema, options);
  const { env = engineEnv, pass_env, ...terms } = more;

  const { models } = context().policy;
  // A misspelt name would otherwise fail every task in the queue.
  if (!run && exec === undefined && model !== undefined && !models.find(model)) {
    throw new ConfigurationError('invalid_request', refuseUnknownModel(models, model).error.message);
  }

  const calls = new InFlight();
  let toProvider: Runner | undefined;
  const secrets = new Secrets(() => context().policy, [env, engineEnv, process.env], storeLocation);
  const redacted = (text: string): string => secrets.redacted(text);
  const programEnv = (): Environment => secrets.removedFrom(env, pass_env);
  const ownRunner = run
    ? functionRunner(run, redacted)
    : exec === undefined
      ? undefined
      : execRunner({ command: exec, cwd, env: programEnv, redacted });
  const loop = new TaskLoop(context, {
    ...terms,
    async runner(claim, setting) {
      const runner = ownRunner ?? toProvider;
      return runner ? secrets.redacted(await runner(claim, setting)) : { kind: 'interrupted' };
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
    async run(given = {}) {
      const { drain } = checked(runSchema, given);
      return working(() => loop.run(drain));
    },
    runDue: () => working(() => loop.runDue()),
    stop: () => loop.stop(),
    hangUp: () => loop.hangUp(),
  };
}
