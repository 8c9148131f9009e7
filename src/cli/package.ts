import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const load = createRequire(import.meta.url);

export const version = (): string => (load('holdpoint/package.json') as { version: string }).version;

/** A path in the installed package, whether this runs from the bundle or from its source. */
export const packageFile = (...path: string[]): string =>
  join(dirname(load.resolve('holdpoint/package.json')), ...path);
