import { join } from 'node:path';

const base = {
  requireModule: [join(import.meta.dirname, 'scripts', 'ts-node.cjs')],
  require: ['steps/world.ts'],
  format: ['progress'],
  strict: true,
};

// The capability features say nothing of stores or transport, so they run unchanged at every depth.
const capabilities = { ...base, tags: 'not @interface and not @files' };

const named = process.argv
  .slice(2)
  .filter((word) => /(^|[\\/])(features|examples)\b|\.feature(:\d+)*$/.test(word));
const isForOwners = (path) => /(features|examples)[\\/]\w/.test(path) && !path.includes('interfaces');

export default {
  ...base,
  // Cucumber adds the paths of its command line to these, so they are left out when it names any.
  paths: named.length > 0 ? [] : ['features', 'examples/*/features/*.feature'],
  // Only features/interfaces has steps of its own, and they load the server, the CLI and the clients.
  require: named.length > 0 && named.every(isForOwners) ? base.require : ['steps/**/*.ts'],
  // An example with steps of its own needs the built package, so test/testing/own-steps.test.ts runs it.
  tags: 'not @own-steps',
  worldParameters: { store: 'memory' },
};
export const sqlite = { ...capabilities, worldParameters: { store: 'sqlite' } };
export const postgres = { ...capabilities, worldParameters: { store: 'postgres' } };
export const http = {
  ...capabilities,
  tags: `${capabilities.tags} and not @in-process`,
  worldParameters: { store: 'memory', driver: 'http' },
};
