import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import type { OpenedHoldpoint } from '../app/open.js';
import type { Cli } from './cli.js';
import { warn } from './output.js';

/** `memory`, a URL or an absolute path. By default, that of the store which the command works on. */
export async function storeLocation(cli: Cli, typed = cli.store): Promise<string> {
  const { defaultStoreLocation } = await import('../app/configure.js');
  const { isUrl } = await import('../stores/open.js');
  const location = typed ?? defaultStoreLocation(cli.env, cli.policyFile);
  return location === 'memory' || isUrl(location) ? location : resolve(cli.cwd, location);
}

/** Whether `location` is the path of a file that is not there. */
export async function isMissing(location: string): Promise<boolean> {
  if (!isAbsolute(location)) return false;
  // Any other error is left for the store to report: a file that cannot be seen is not an empty one.
  return stat(location).then(
    () => false,
    (error: NodeJS.ErrnoException) => error.code === 'ENOENT',
  );
}

export interface EngineNeeds {
  /** Without it the engine runs on an empty policy, and the file is never read. */
  readonly policy: boolean;
  /** Without it a missing SQLite file is seen as an empty store, and is left missing. */
  readonly makesStore: boolean;
  /** Default: cli. */
  readonly actor?: string;
}

/** For a command that needs no policy, and can only change what a store holds already. */
export const EXISTING_STORE: EngineNeeds = { policy: false, makesStore: false };

/** For a command that asks what the policy would do, and writes nothing. */
export const ASKS_POLICY: EngineNeeds = { policy: true, makesStore: false };

/** Opens the engine for `work`, and closes it after. The store opens only if `work` uses it. */
export async function withEngine<T>(
  cli: Cli,
  { policy, makesStore, actor = 'cli' }: EngineNeeds,
  work: (engine: OpenedHoldpoint) => T | Promise<T>,
): Promise<T> {
  const { openHoldpoint } = await import('../app/open.js');
  const location = await storeLocation(cli);
  const engine = openHoldpoint({
    policy: policy ? cli.policyFile : null,
    store: !makesStore && (await isMissing(location)) ? 'memory' : location,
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
