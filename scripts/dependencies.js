import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './files.js';
import { giveUp, ROOT, runNpm, TO_STDERR } from './processes.js';

function matchesLockfile() {
  return Object.entries(readJson('package-lock.json').packages).every(([path, { version, optional }]) => {
    if (path === '') return true;
    if (!existsSync(join(ROOT, path, 'package.json'))) return optional === true;
    return readJson(path, 'package.json').version === version;
  });
}

export function installIfStale() {
  if (matchesLockfile()) return;
  console.error('Installing the dependencies.');
  if (runNpm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], TO_STDERR)) return;
  giveUp('The install failed; npm says why above. Holdpoint needs Node 20.19 or later.');
}
