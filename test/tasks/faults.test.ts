import { execFileSync } from 'node:child_process';
import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';

const policy = { document: { routing: { default_model: 'atlas' } } };
const skip = process.platform === 'win32' && 'needs a POSIX shell';

async function open(...prompts) {
  const engine = openHoldpoint({ policy, store: 'memory' });
  await engine.tasks.add(prompts.map((prompt, id) => ({ id, prompt })));
  return engine;
}

for (const [how, onProgress] of [
  ['throws', () => JSON.parse('{')],
  ['rejects', async () => JSON.parse('{')],
]) {
  it(`finishes its tasks, and warns, when onProgress ${how}`, async () => {
    const engine = await open('One.', 'Two.');
    const warnings = [];
    const worker = engine.worker({ run: () => null, onProgress, warn: (text) => warnings.push(text) });
    expect(await worker.run({ drain: true })).to.eql({ completed: 2, failed: 0 });
    expect(warnings).to.have.length(1);
    expect(warnings[0]).to.match(/^onProgress failed: .*JSON/);
  });
}

it('takes the result of a program that closes its input unread', { skip }, async () => {
  const engine = await open('Long. '.repeat(200_000));
  await engine.worker({ exec: 'exec <&-; echo done', model: 'atlas' }).runDue();
  expect((await engine.tasks.show('0')).value).to.include({ status: 'completed', result: 'done\n' });
});

it('says that a program could not start when the worker has no file descriptors left', { skip }, () => {
  const script = `
    import { openSync } from 'node:fs';
    import { openHoldpoint } from './dist/index.js';
    const engine = openHoldpoint({ policy: ${JSON.stringify(policy)}, store: 'memory' });
    await engine.tasks.add([{ id: 'a', prompt: 'Go.' }]);
    const { stdout } = process;
    try {
      for (;;) openSync('/dev/null');
    } catch {
      await engine.worker({ exec: 'true' }).runDue();
    }
    stdout.write((await engine.tasks.show('a')).value.error);`;
  const command = 'ulimit -n 256 && exec "$0" --input-type=module -e "$1"';
  const error = execFileSync('/bin/sh', ['-c', command, process.execPath, script], { encoding: 'utf8' });
  expect(error).to.match(/^runner_failed: The program could not start: .*EMFILE/);
});
