import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './files.js';
import { giveUp, ROOT, runNode, runNpm, TO_STDERR } from './processes.js';

function matchesLockfile() {
  return Object.entries(readJson('package-lock.json').packages).every(([path, { version, optional }]) => {
    if (path === '') return true;
    if (!existsSync(join(ROOT, path, 'package.json'))) return optional === true;
    return readJson(path, 'package.json').version === version;
  });
}

/** The driver is native code, so an interrupted install or a change of Node leaves it there but unusable. */
function sqliteLoads() {
  return runNode(['--input-type=commonjs', '--eval', "require('better-sqlite3')(':memory:')"], 'ignore');
}

export function installIfStale() {
  if (matchesLockfile() && sqliteLoads()) return;
  console.error('Installing the dependencies. This can take a minute or two.');
  if (runNpm(['ci', '--include=dev', '--no-audit', '--no-fund'], TO_STDERR)) return;
  giveUp(
    'The install failed; npm says why above. Holdpoint needs Node 20.19 or later, and, where no prebuilt SQLite driver can be downloaded, Python and a C++ compiler.',
  );
}
