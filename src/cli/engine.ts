import type { OpenedHoldpoint } from '../app/open.js';
import type { Cli } from './cli.js';
import { warn } from './output.js';
import { isMissing, storeLocation } from './store-location.js';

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
