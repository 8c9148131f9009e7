import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { eventually } from '../server/support/waiting.js';
import { closing, scratchFolder } from '../support/scratch.js';

const BIN = fileURLToPath(new URL('../../dist/cli/bin.js', import.meta.url));

export const POLICY = { routing: { default_model: 'atlas' } };

/** A folder with a policy, a store that holds these tasks, and a way to start the built worker on them. */
export async function queueOf(test: TestContext, store: string, ids: string[]) {
  const folder = scratchFolder();
  const policy = join(folder, 'holdpoint.yaml');
  writeFileSync(policy, JSON.stringify(POLICY));
  const engine = closing(test, openHoldpoint({ policy, store }));
  succeeded(await engine.tasks.add(ids.map((id) => ({ id, prompt: 'Work.' }))));

  function startWorker(...options: string[]) {
    const child = spawn(process.execPath, [BIN, 'worker', '--store', store, ...options], {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    test.after(() => void child.kill('SIGKILL'));
    return { child, ended: once(child, 'exit').then(([status]) => status) };
  }
  const linesOf = (name: string): string[] =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1) : [];

  return {
    engine,
    folder,
    options: { policy, store },
    startWorker,
    show: async (id: string) => succeeded(await engine.tasks.show(id)),
    /** Waits until `GATED` programs have started this often. */
    started: (count: number) => eventually(() => expect(linesOf('started')).to.have.length(count)),
    openGate: () => writeFileSync(join(folder, 'gate'), ''),
  };
}

/** A program that runs until the gate opens. It also ends with its folder, so that none is left behind. */
export const GATED =
  'echo $$ >> started; while [ ! -e gate ] && [ -e holdpoint.yaml ]; do sleep 0.05; done; printf done';
