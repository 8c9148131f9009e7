import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { eventually } from '../server/support/waiting.js';
import { startChild } from '../support/child.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { POLICY } from './queue.js';

const TASKS = 10_000;
const WORKERS = 4;
const KILLS = 8;
const SEED = 5;

// Each run adds a line to the journal and returns it, so a recorded result says which run it came from.
const WORK = `
  import { appendFileSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  const engine = holdpoint.openHoldpoint(input.options);
  async function run({ id, attempt, depends_on }) {
    for (const needed of await Promise.all(depends_on.map((other) => engine.tasks.show(other))))
      if (needed.value.status !== 'completed') appendFileSync(input.journal + '-early', id + '\\n');
    const line = [id, attempt, process.pid].join(' ');
    appendFileSync(input.journal, line + '\\n');
    await sleep(2);
    return line;
  }
  await engine.worker({ run, concurrency: 32, lease_seconds: 2, max_attempts: 100 }).run({ drain: true });
  await engine.close();`;

/** Each task depends on up to three of the 1,000 before it, and its priority takes no notice of that. */
function randomTasks() {
  const shape = fc.record({
    back: fc.uniqueArray(fc.integer({ min: 1, max: 1000 }), { maxLength: 3 }),
    priority: fc.integer({ min: 0, max: 9 }),
  });
  return fc.sample(fc.noBias(shape), { seed: SEED, numRuns: TASKS }).map(({ back, priority }, index) => ({
    id: `t${index}`,
    prompt: 'Work.',
    priority,
    depends_on: back.filter((steps) => steps <= index).map((steps) => `t${index - steps}`),
  }));
}

async function resultsIn(engine): Promise<Map<string, string>> {
  const results = new Map();
  for await (const { id, result } of engine.tasks.list({ status: 'completed' })) results.set(id, result);
  return results;
}

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`the drill on ${name}`, { skip, timeout: 600_000 }, () => {
    it('finishes 10,000 tasks, once each and in order, while its four workers are killed', async (test) => {
      const options = { policy: { document: POLICY }, store: await newLocation() };
      const journal = join(scratchFolder(), 'journal');
      for (const file of [journal, `${journal}-early`]) writeFileSync(file, '');
      const runs = () => readFileSync(journal, 'utf8').split('\n').slice(0, -1);
      const engine = closing(test, openHoldpoint(options));
      const tasks = randomTasks();
      succeeded(await engine.tasks.add(tasks));

      const start = () => startChild(WORK, { options, journal });
      const workers = Array.from({ length: WORKERS }, start);
      test.after(() => workers.forEach(({ child }) => child.kill('SIGKILL')));
      let halfway: Map<string, string>;
      for (let kill = 1; kill <= KILLS; kill++) {
        const busy = await eventually(() => {
          const lines = runs();
          expect(lines.length).to.be.above((kill * TASKS) / (KILLS + 2));
          return workers.findIndex(({ child }) => lines.at(-1).endsWith(` ${child.pid}`));
        });
        const place = Math.max(0, busy);
        workers[place].child.kill('SIGKILL');
        await workers[place].ended;
        workers[place] = start();
        if (kill === KILLS / 2) halfway = await resultsIn(engine);
      }
      const ends = await Promise.all(workers.map(({ ended }) => ended));

      expect(ends.map(({ status }) => status)).to.deep.equal(Array(WORKERS).fill(0));
      const [lines, results] = [runs(), await resultsIn(engine)];
      expect(results.size, 'completed tasks').to.equal(TASKS);
      expect(lines.length, 'no kill interrupted a task').to.be.above(TASKS);
      const changed = [...halfway].filter(([id, result]) => results.get(id) !== result);
      expect(changed, 'results that were replaced').to.deep.equal([]);

      const attempts = lines.map((line) => line.split(' ', 2));
      expect(new Set(attempts.map(String)).size, 'distinct attempts').to.equal(lines.length);
      const latest = new Map<string, number>();
      for (const [id, attempt] of attempts) latest.set(id, Math.max(latest.get(id) ?? 0, Number(attempt)));
      const stale = [...results].filter(([id, result]) => !result.startsWith(`${id} ${latest.get(id)} `));
      expect(stale, 'results that are not from the last attempt').to.deep.equal([]);

      expect(readFileSync(`${journal}-early`, 'utf8'), 'tasks that ran before a dependency').to.equal('');
      expect((await engine.audit.verify()).faults).to.deep.equal([]);
    });
  });
}
