import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import type { Cli } from './cli.js';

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
