// Node spends most of a short command on finding and linking modules, so the CLI is joined into a few files.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRequire } from 'node:module';
import { readJson } from './files.js';
import { ROOT } from './processes.js';

/** What every command that reads a policy loads. All other packages stay outside, and load when needed. */
const INSIDE = ['zod', 'yaml', '@marcbachmann/cel-js', 'commander'];
const CHUNKS = join(ROOT, 'dist', 'cli', 'chunks');

const packageFile = (name, file) => join(ROOT, 'node_modules', name, file);

function notices() {
  return INSIDE.map((name) => {
    const licence = readdirSync(packageFile(name, '.')).find((file) => /^licen[sc]e/i.test(file));
    return `${name}\n\n${readFileSync(packageFile(name, licence), 'utf8').trim()}\n`;
  }).join('\n\n');
}

export function bundleCli() {
  const { buildSync } = createRequire(import.meta.url)('esbuild');
  const { dependencies, peerDependencies } = readJson('package.json');
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/cli/bin.ts'],
    outdir: 'dist/cli',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INSIDE.includes(name)),
    // Its build for Node is CommonJS, from which nothing unused can be left out.
    alias: { yaml: packageFile('yaml', 'browser/index.js') },
    // commander is CommonJS, and requires Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    minifyWhitespace: true,
    minifySyntax: true,
    write: false,
  });

  // The entry goes last, and each file whole, so that a command which starts meanwhile still runs.
  const files = [...outputFiles.toReversed(), { path: join(CHUNKS, 'LICENCES.txt'), contents: notices() }];
  for (const { path, contents } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, contents, { mode: 0o755 });
    renameSync(`${path}.new`, path);
  }
  const current = new Set(files.map(({ path }) => path));
  for (const path of readdirSync(CHUNKS).map((name) => join(CHUNKS, name)))
    if (!current.has(path)) rmSync(path);
}
