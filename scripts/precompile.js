// Runs the bundled CLI on this process's arguments, and keeps what V8 compiled on the way.
import { renameSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { COMPILED, compileBundle, runBundle, sealOf } from '../dist/cli/run-bundle.js';

const { script, source } = compileBundle();
runBundle(script);
process.on('exit', () => {
  const [path, compiled] = [fileURLToPath(COMPILED), script.createCachedData()];
  writeFileSync(`${path}.new`, Buffer.concat([sealOf(source, compiled), compiled]));
  renameSync(`${path}.new`, path);
});
