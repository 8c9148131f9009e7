// Finding, linking and compiling modules is most of a short command, so the CLI is one file, compiled ahead.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRequire } from 'node:module';
import { readJson } from './files.js';
import { BIN, giveUp, ROOT } from './processes.js';

/** What every command that reads a policy loads. All other packages stay outside, and load when needed. */
const INSIDE = ['zod', 'yaml', '@marcbachmann/cel-js', 'commander'];
const BUNDLE = join(ROOT, 'dist', 'cli', 'bundle.cjs');

const packageFile = (name, file) => join(ROOT, 'node_modules', name, file);

function notices() {
  return INSIDE.map((name) => {
    const licence = readdirSync(packageFile(name, '.')).find((file) => /^licen[sc]e/i.test(file));
    return `${name}\n\n${readFileSync(packageFile(name, licence), 'utf8').trim()}\n`;
  }).join('\n\n');
}

/** A preflight is what pipelines run before every job, so that is what is compiled ahead. */
function precompile() {
  const preflight = ['preflight', 'render', '--settings', 'settings.env', '--request', 'request.yaml'];
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(ROOT, 'scripts', 'precompile.js'), ...preflight],
    {
      cwd: join(ROOT, 'examples', 'shot-aware-backgrounds'),
      env: {},
      encoding: 'utf8',
    },
  );
  if (status !== 0 && status !== 1) giveUp(`The bundled CLI does not run:\n${stderr}`);
}

export function bundleCli() {
  const { buildSync } = createRequire(import.meta.url)('esbuild');
  const { dependencies, peerDependencies } = readJson('package.json');
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/cli/main.ts'],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INSIDE.includes(name)),
    // Its build for Node is CommonJS, from which nothing unused can be left out.
    alias: { yaml: packageFile('yaml', 'browser/index.js') },
    // A compiled script has no module loader of its own. It is handed `require` and its URL.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    minifyWhitespace: true,
    minifySyntax: true,
    write: false,
  });

  const code = `(function (require, bundleUrl) {${outputFiles[0].text}\n})`;
  // Written whole, so that a command which starts meanwhile still runs.
  writeFileSync(`${BUNDLE}.new`, code);
  renameSync(`${BUNDLE}.new`, BUNDLE);
  writeFileSync(join(ROOT, 'dist', 'cli', 'LICENCES.txt'), notices());
  chmodSync(BIN, 0o755);
  precompile();
}
