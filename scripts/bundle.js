// Finding and linking modules is most of a short command, so the CLI is one file.
import { chmodSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './files.js';
import { BIN, ROOT } from './processes.js';

/** What every command that reads a policy loads. All other packages stay outside, and load when needed. */
const INSIDE = ['zod', 'yaml', '@marcbachmann/cel-js', 'commander', 'jsonc-parser'];
const BUNDLE = join(ROOT, 'dist', 'cli', 'bundle.cjs');

const packageFile = (name, file) => join(ROOT, 'node_modules', name, file);

/** The packages that went into the bundle, whether or not they were meant to. */
function packagesIn({ inputs }) {
  const names = Object.keys(inputs).flatMap(
    (path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  return [...new Set(names)].sort();
}

function notices(packages) {
  return packages
    .map((name) => {
      const licence = readdirSync(packageFile(name, '.')).find((file) => /^licen[sc]e/i.test(file));
      return `Package: ${name}\n\n${readFileSync(packageFile(name, licence), 'utf8').trim()}\n`;
    })
    .join('\n\n');
}

export function bundleCli(esbuild) {
  const { dependencies, peerDependencies } = readJson('package.json');
  const { outputFiles, metafile } = esbuild.buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/cli/main.ts'],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INSIDE.includes(name)),
    // Their builds for Node are CommonJS, from which nothing unused can be left out.
    alias: {
      yaml: packageFile('yaml', 'browser/index.js'),
      'jsonc-parser': packageFile('jsonc-parser', 'lib/esm/main.js'),
    },
    // CommonJS has no `import.meta`.
    banner: { js: `'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
    define: { 'import.meta.url': 'bundleUrl' },
    // `require` loads a package that stays outside faster than `import` does.
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    write: false,
  });

  // Written whole, so that a command which starts meanwhile still runs.
  writeFileSync(`${BUNDLE}.new`, outputFiles[0].text);
  renameSync(`${BUNDLE}.new`, BUNDLE);
  writeFileSync(join(ROOT, 'dist', 'cli', 'LICENCES.txt'), notices(packagesIn(metafile)));
  chmodSync(BIN, 0o755);
}
