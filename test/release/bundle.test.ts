import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { scratchFolder } from '../support/scratch.js';

it('ends as an outage, and not as a refusal, when the bundle is gone', () => {
  const bin = join(scratchFolder(), 'bin.mjs');
  cpSync(join('dist', 'cli', 'bin.js'), bin);
  const { status, stderr } = spawnSync(process.execPath, [bin, '--help'], { encoding: 'utf8' });
  expect(status).to.equal(3);
  expect(stderr).to.include('Install it again').and.not.include('    at ');
});
