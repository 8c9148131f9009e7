import type { Limits } from '../core/limits.js';
import type { Cli } from './cli.js';

export async function limitsOf({ env }: Cli): Promise<Limits> {
  const { limitsFrom } = await import('../app/configure.js');
  return limitsFrom(env);
}
