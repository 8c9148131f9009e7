// V8 runs whatever compiled code it is handed, so the CLI must hand it only its own.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { it } from 'node:test';
import { expect } from 'chai';
import { scratchFolder } from '../support/scratch.js';

function copyOfCli() {
  const folder = scratchFolder();
  for (const name of ['bin.js', 'run-bundle.js', 'bundle.cjs', 'bundle.compiled'])
    cpSync(join('dist', 'cli', name), join(folder, name));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return folder;
}

/** Whether the compiled form was offered to V8, in a process that first runs `prelude`. */
function isOffered(folder: string, prelude = ''): boolean {
  const url = JSON.stringify(pathToFileURL(join(folder, 'run-bundle.js')));
  const code = `${prelude}; import(${url}).then(({ compileBundle }) => console.log(compileBundle().script.cachedDataRejected))`;
  const { stdout } = spawnSync(process.execPath, ['-e', code], { encoding: 'utf8', env: {} });
  expect(stdout.trim()).to.be.oneOf(['false', 'undefined']);
  return stdout.trim() === 'false';
}

function change(file: string, place: (length: number) => number): void {
  const bytes = readFileSync(file);
  bytes[place(bytes.length)] ^= 1;
  writeFileSync(file, bytes);
}

it('uses the compiled form on the Node that made it', () => {
  expect(isOffered(copyOfCli())).to.equal(true);
});

for (const fact of ['version', 'arch', 'platform']) {
  it(`compiles afresh on a Node of another ${fact}`, () => {
    expect(isOffered(copyOfCli(), `Object.defineProperty(process, '${fact}', { value: 'other' })`)).to.equal(
      false,
    );
  });
}

const mishaps = {
  'one bit of the compiled form has changed': (folder) =>
    change(join(folder, 'bundle.compiled'), (length) => length >> 1),
  'the compiled form is empty': (folder) => writeFileSync(join(folder, 'bundle.compiled'), ''),
  'the compiled form is gone': (folder) => rmSync(join(folder, 'bundle.compiled')),
  'the bundle was edited and kept its length': (folder) => {
    const file = join(folder, 'bundle.cjs');
    writeFileSync(file, readFileSync(file, 'utf8').replace('The run may start', 'The run can start'));
  },
};
for (const [name, happen] of Object.entries(mishaps)) {
  it(`compiles afresh when ${name}`, () => {
    const folder = copyOfCli();
    happen(folder);
    expect(isOffered(folder)).to.equal(false);
  });
}

it('ends as an outage, and not as a refusal, when the bundle is gone', () => {
  const folder = copyOfCli();
  rmSync(join(folder, 'bundle.cjs'));
  const { status, stderr } = spawnSync(process.execPath, [join(folder, 'bin.js'), '--help'], {
    encoding: 'utf8',
  });
  expect(status).to.equal(3);
  expect(stderr).to.include('Install it again').and.not.include('    at ');
});
