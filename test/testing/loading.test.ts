import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { scratchFolder } from '../support/scratch.js';

const built = (path) => JSON.stringify(pathToFileURL(resolve('dist', path)).href);
const HOOKS = `export function load(url, context, next) {
  if (/\\/dist\\/(testing\\/media|modules\\/media\\/(process|triage))/.test(url)) throw new Error('Media code was loaded.');
  return next(url, context);
}`;

/** What the built runner prints for one scenario, in a process that refuses to load media code. */
function runWithoutMedia(steps) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'a.feature'), `Feature: F\nScenario: S\n${steps}\n`);
  const code = `
    import { register } from 'node:module';
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(HOOKS)}`)});
    const { DEFAULT_LIMITS: limits } = await import(${built('index.js')});
    await import(${built('testing/index.js')});
    const { runFeatures } = await import(${built('review/run.js')});
    const cwd = process.cwd();
    await runFeatures({ policy: { document: {} }, paths: [cwd], cwd, env: {}, limits, output: process.stdout });`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', code], { cwd, encoding: 'utf8' });
}

it('loads media code only for a scenario with a media step', () => {
  expect(runWithoutMedia('Then there is no task')).to.contain('1 scenario passed');
  expect(runWithoutMedia('Given the recording "a.flac" is corrupt\nThen there is no task')).to.contain(
    'Media code was loaded.',
  );
});
