import { join } from 'node:path';

const base = {
  requireModule: [join(import.meta.dirname, 'scripts', 'ts-node.cjs')],
  require: ['steps/**/*.ts'],
  format: ['progress'],
  strict: true,
};

// The capability features say nothing of stores or transport, so they run unchanged at every depth.
const capabilities = { ...base, tags: 'not @interface and not @files' };

// Cucumber adds the paths of its command line to these, so they are left out when it names any.
const namesPaths = process.argv
  .slice(2)
  .some((word) => /(^|[\\/])(features|examples)\b|\.feature(:\d+)*$/.test(word));
const paths = namesPaths ? [] : ['features', 'examples/*/features/*.feature'];

// An example with steps of its own needs the built package, so test/testing/own-steps.test.ts runs it.
export default { ...base, paths, tags: 'not @own-steps', worldParameters: { store: 'memory' } };
export const sqlite = { ...capabilities, worldParameters: { store: 'sqlite' } };
export const postgres = { ...capabilities, worldParameters: { store: 'postgres' } };
export const http = {
  ...capabilities,
  tags: `${capabilities.tags} and not @in-process`,
  worldParameters: { store: 'memory', driver: 'http' },
};
