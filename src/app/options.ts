import { checkKeys } from '../core/input.js';
import { ConfigurationError } from '../policy/configuration.js';

/** Throws for an option that `method` does not have: left unread, it would drop a limit or a label in silence. */
export function checkOptions<Options extends object>(
  method: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  const checked = checkKeys(`The set of options for ${method}`, options, known);
  if (!checked.ok) throw new ConfigurationError('invalid_request', checked.error.message);
}
