// Runs the bundled CLI on this process's arguments, and keeps what V8 compiled on the way.
import { renameSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { COMPILED, runBundle } from '../dist/cli/run-bundle.js';

const { script, firstLine } = runBundle();
process.on('exit', () => {
  const path = fileURLToPath(COMPILED);
  writeFileSync(`${path}.new`, Buffer.concat([Buffer.from(firstLine), script.createCachedData()]));
  renameSync(`${path}.new`, path);
});
