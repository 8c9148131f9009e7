import { existsSync } from 'node:fs';
import type { OpenedHoldpoint } from '../app/open.js';
import type { Cli } from './cli.js';
import { withEngine } from './engine.js';
import { warn } from './output.js';

/** For a command that works on a store alone, although a plan's guardrails are the policy's where it has none of its own. */
export async function withPolicyIfAny<T>(
  cli: Cli,
  work: (engine: OpenedHoldpoint) => Promise<T>,
  makesStore = false,
): Promise<T> {
  const run = (policy: boolean): Promise<T> => withEngine(cli, { policy, makesStore }, work);
  if (!existsSync(cli.policyFile)) return run(false);
  const { ConfigurationError } = await import('../policy/configuration.js');
  return run(true).catch((error: unknown) => {
    if (!(error instanceof ConfigurationError) || error.code !== 'invalid_policy') throw error;
    warn(cli, 'The policy cannot be used, so its guardrails are left out here. "holdpoint check" says why.');
    return run(false);
  });
}
