import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Limits } from '../core/limits.js';
import type { OpenedHoldpoint } from '../open.js';
import type { Cli } from './cli.js';
import { warn } from './output.js';

export interface EngineNeeds {
  /** Without it the engine runs on an empty policy, and the file is never read. */
  readonly policy: boolean;
  /** A command that does not write sees a missing SQLite file as an empty store, and leaves it missing. */
  readonly writes: boolean;
  /** Default: cli. */
  readonly actor?: string;
}

/** For a command that needs no policy, and can only change what a store holds already. */
export const READS: EngineNeeds = { policy: false, writes: false };

export async function limitsOf({ env }: Cli): Promise<Limits> {
  const { limitsFrom } = await import('../configure.js');
  return limitsFrom(env);
}

function isMissing(path: string): Promise<boolean> {
  // Any other error is left for the store to report: a file that cannot be seen is not an empty one.
  return stat(path).then(
    () => false,
    (error: NodeJS.ErrnoException) => error.code === 'ENOENT',
  );
}

export async function storeLocation(cli: Cli, writes: boolean): Promise<string> {
  const { defaultStoreLocation } = await import('../configure.js');
  const location = cli.store ?? defaultStoreLocation(cli.env, cli.policyFile);
  if (location === 'memory' || /^[a-z][a-z\d+.-]+:\/\//i.test(location)) return location;
  const path = resolve(cli.cwd, location);
  return !writes && (await isMissing(path)) ? 'memory' : path;
}

/** Opens the engine for `work`, and closes it after. The store opens only if `work` uses it. */
export async function withEngine<T>(
  cli: Cli,
  { policy, writes, actor = 'cli' }: EngineNeeds,
  work: (engine: OpenedHoldpoint) => T | Promise<T>,
): Promise<T> {
  const { openHoldpoint } = await import('../open.js');
  const engine = openHoldpoint({
    policy: policy ? cli.policyFile : null,
    store: await storeLocation(cli, writes),
    actor,
    env: cli.env,
    warn: (message) => warn(cli, message),
  });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
