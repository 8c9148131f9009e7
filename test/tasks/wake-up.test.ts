import { describe, it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { eventually } from '../server/support/waiting.js';
import { schemaOf, sql, WITHOUT_POSTGRES } from '../support/postgres.js';
import { closing } from '../support/scratch.js';
import { newLocation } from '../support/stores.js';
import { queueOf } from './queue.js';

describe('an idle worker on PostgreSQL', { skip: WITHOUT_POSTGRES }, () => {
  it('is woken by a task from another connection, with no polling', async (test) => {
    const { engine, options, show } = await queueOf(test, await newLocation('postgres'), ['first']);
    const completed = (id) => eventually(async () => expect((await show(id)).status).to.equal('completed'));
    // No sleep of the worker's ends by itself now.
    test.mock.timers.enable({ apis: ['setTimeout'] });
    const worker = closing(test, openHoldpoint(options)).worker({ run: () => 'done' });
    const ended = worker.run();
    try {
      await completed('first');
      for (const id of ['a', 'b', 'c', 'd', 'e']) {
        await engine.tasks.add([{ id, prompt: 'Work.' }]);
        await completed(id);
      }
    } finally {
      worker.stop();
      await ended;
      test.mock.timers.reset();
    }
  });

  it('listens again after its connection is lost', async (test) => {
    const store = await newLocation('postgres');
    const worker = (await queueOf(test, store, ['first'])).engine.worker({ run: () => 'done' });
    const listenerOtherThan = (pid) =>
      eventually(async () => {
        const rows = await sql(
          store,
          `SELECT pid FROM pg_stat_activity
           WHERE application_name = '${schemaOf(store)}' AND query LIKE 'LISTEN%' AND pid <> ${pid}`,
        );
        expect(rows).to.have.length(1);
        return rows[0].pid;
      });
    const ended = worker.run();
    try {
      const first = await listenerOtherThan(0);
      await sql(store, `SELECT pg_terminate_backend(${first})`);
      await listenerOtherThan(first);
    } finally {
      worker.stop();
      await ended;
    }
  });
});
