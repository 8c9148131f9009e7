import { describe, it } from 'node:test';
import { expect } from 'chai';
import { eventually } from '../server/support/waiting.js';
import { newLocation } from '../support/stores.js';
import { openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing } from '../support/scratch.js';
import { GATED, queueOf } from './queue.js';
import { createServer } from 'node:net';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const skip = process.platform === 'win32' && 'needs a POSIX shell';

describe('a worker that is killed', { skip, timeout: 120_000 }, () => {
  it('takes with it its program, and what that started', async (test) => {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a']);
    // A connection closes when its process ends, even if nobody reaps that process.
    const server = createServer().listen(join(queue.folder, 'alive'));
    test.after(() => void server.close());
    const helper = `"${process.execPath}" -e "net.connect('alive').resume()"`;
    const worker = queue.startWorker('--exec', `trap '' TERM HUP; ${helper} & ${GATED}`);
    const [connection] = await once(server, 'connection');
    test.after(() => void connection.destroy());

    worker.child.kill('SIGKILL');

    connection.resume();
    await eventually(() => expect(connection.closed).to.equal(true));
  });

  it('by one task fails only that task', async (test) => {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a', 'poison', 'b', 'c']);
    const program = 'if grep -q poison; then kill -9 $PPID; else sleep 0.5; fi';
    const options = ['--drain', '--lease', '1', '--max-attempts', '3', '--exec', program];

    while ((await queue.startWorker(...options).ended) !== 0);

    expect(await queue.show('poison')).to.include({ error_code: 'lease_expired', attempts: 3 });
    for (const id of ['a', 'b', 'c']) expect(await queue.show(id)).to.include({ status: 'completed' });
  });
});

describe("a provider's key", { skip }, () => {
  const KEY = 'sk-test-"0123456789abcdef';
  const policy = {
    providers: { main: { api: 'openai', base_url: 'http://127.0.0.1:9/v1', api_key_env: 'MAIN_KEY' } },
    routing: { default_model: 'atlas' },
  };

  async function ran(test, options) {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a']);
    writeFileSync(queue.options.policy, JSON.stringify(policy));
    const env = { PATH: process.env.PATH, MAIN_KEY: `${KEY}\n`, COPY: `Bearer ${KEY}`, OTHER: 'kept' };
    const engine = closing(test, openHoldpoint({ ...queue.options, env }));
    await engine.worker({ max_attempts: 1, ...options }).runDue();
    return succeeded(await engine.tasks.show('a'));
  }
  const pass_env = ['COPY'];
  const fail = (message: string) => Promise.reject(new Error(message));

  for (const [where, options] of Object.entries({
    "a program's output": { pass_env, exec: 'echo "$COPY"' },
    "a program's errors": { pass_env, exec: 'echo "$COPY" >&2; exit 1' },
    'errors that are cut in the middle of it': { pass_env, exec: 'printf "%s%1985s" "$COPY" x >&2; exit 1' },
    "a function's result": { run: () => ({ [KEY]: [{ key: KEY }] }) },
    "a function's error": { run: () => fail(`Bad key ${KEY}`) },
    'an error that is cut in the middle of it': { run: () => fail('x'.repeat(1980) + KEY) },
    "a function's refusal": { run: () => ({ ok: false, error: { code: 'forbidden', message: KEY } }) },
  })) {
    it(`is taken out of ${where}`, async (test) => {
      const shown = JSON.stringify(await ran(test, options));
      expect(shown)
        .to.include('[redacted]')
        .and.not.to.match(/sk-test|abcdef/);
    });
  }

  it('is kept from a program, under any name', async (test) => {
    const exec = 'printf "${MAIN_KEY-none} ${COPY-none} $OTHER"';
    expect(await ran(test, { exec })).to.include({ result: 'none none kept' });
  });

  it('is passed to a program only by the flag', async (test) => {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a']);
    writeFileSync(queue.options.policy, JSON.stringify(policy));
    process.env.MAIN_KEY = KEY;
    test.after(() => void delete process.env.MAIN_KEY);
    await queue.startWorker('--drain', '--pass-env', 'MAIN_KEY', '--exec', 'printf "${MAIN_KEY-none}"').ended;
    expect(await queue.show('a')).to.include({ result: '[redacted]' });
  });
});
