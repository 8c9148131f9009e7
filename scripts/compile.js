import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleCli } from './bundle.js';
import { giveUp, ROOT, runNode, TO_STDERR } from './processes.js';

export const COMPILER = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
const STAMP = join(ROOT, 'node_modules', '.cache', 'holdpoint', 'build');

function filesIn(folder, ending) {
  if (!existsSync(join(ROOT, folder))) return [];
  const names = readdirSync(join(ROOT, folder), { recursive: true });
  return names.flatMap((name) => (ending.test(name) ? join(folder, name) : [])).sort();
}

/** By content, since switching branches and copying folders both make a file's time meaningless. */
function fingerprint(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}

// The CLI is compiled ahead for one version of Node.
const sources = () =>
  process.version +
  fingerprint(['tsconfig.json', 'scripts/bundle.js', 'package-lock.json', ...filesIn('src', /\.ts$/)]);
const outputs = () => fingerprint(filesIn('dist', /\.(c?js|d\.ts)$/));

/** Emptying dist/ first would be simpler, but would break whatever is running from it. */
function removeOrphans() {
  for (const file of filesIn('dist', /\.(js|d\.ts)$/)) {
    const source = file.replace(/^dist/, 'src').replace(/\.(js|d\.ts)$/, '.ts');
    if (!existsSync(join(ROOT, source))) rmSync(join(ROOT, file));
  }
}

export function build() {
  if (!existsSync(COMPILER)) giveUp('TypeScript is not installed. Run "npm ci", then build again.');
  const compiled = sources();
  if (!runNode([COMPILER], TO_STDERR)) giveUp('The build failed; the compiler says why above.');
  removeOrphans();
  bundleCli();
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, compiled + outputs());
}

export function buildIfStale() {
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources() + outputs()) return;
  console.error('Building Holdpoint.');
  build();
}
