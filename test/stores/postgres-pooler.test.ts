import { rejects } from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import pg from 'pg';
import { openHoldpoint } from '../../src/index.js';
import { backUpStore } from '../../src/stores/backup.js';
import { openStore } from '../../src/stores/open.js';
import { startPgBouncer, WITHOUT_PGBOUNCER } from '../support/postgres-pooler.js';
import { startProxy } from '../support/postgres-proxy.js';
import { schemaOf, sql, withParameters } from '../support/postgres.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { CHARGE, count } from './counting.js';

const open = async (test, location) => closing(test, await openStore(location));

for (const [mode, size, parameters] of [
  ['session', 30, {}],
  ['session', 30, { pool_mode: 'session' }],
  ['transaction', 2, {}],
] as const) {
  describe(
    `PgBouncer in ${mode} mode, with ${JSON.stringify(parameters)}`,
    { skip: WITHOUT_PGBOUNCER },
    () => {
      async function setUp(test) {
        const pooler = closing(test, await startPgBouncer(mode, size));
        return { ...pooler, location: withParameters(pooler.location, parameters) };
      }

      it('migrates once, and loses no write or read among several stores', async (test) => {
        const { location } = await setUp(test);
        const stores = await Promise.all([1, 2, 3].map(() => open(test, location)));
        await Promise.all(
          stores.map(async (store) => {
            for (let turn = 0; turn < 10; turn++) {
              const [seq] = await count(store, 'a', 'b');
              await store.transact([], (transaction) => transaction.put('charge', CHARGE));
              expect((await store.get('plan', 'a')).counters.steps).to.be.at.least(seq);
            }
          }),
        );
        const links = await stores[0].readAudit({ plan: 'b', after: 0, limit: 99 });
        expect(links.map(({ seq }) => seq)).to.deep.equal(
          Array.from({ length: 30 }, (_, index) => index + 1),
        );

        const file = join(scratchFolder(), 'backup.db');
        await backUpStore(location, file);
        expect(await count(await open(test, file), 'a')).to.deep.equal([31]);
      });

      it('keeps to its time limit for a lock', async (test) => {
        const { location, direct } = await setUp(test);
        const store = await open(test, withParameters(location, { lock_timeout: '500' }));
        await count(store, 'a');
        const other = new pg.Client(direct);
        test.after(() => other.end());
        await other.connect();
        await other.query('BEGIN; SELECT FROM holdpoint_records FOR UPDATE');
        await rejects(count(store, 'a'), /kept a lock/);
        await other.query('ROLLBACK');
        expect(await count(store, 'a')).to.deep.equal([2]);
      });

      for (const mishap of ['lose request', 'lose answer', 'abandon'] as const) {
        it(`writes exactly once: ${mishap} at the commit`, async (test) => {
          const proxy = closing(test, await startProxy((await setUp(test)).location));
          const store = await open(test, proxy.location);
          proxy.failAt('COMMIT\0', mishap);
          expect([await count(store, 'a'), await count(store, 'a'), proxy.mishaps]).to.deep.equal([
            [1],
            [2],
            1,
          ]);
        });
      }

      it('lets a worker find a task that another process adds', async (test) => {
        const { location } = await setUp(test);
        const policy = { document: { routing: { default_model: 'm' } } };
        const [working, adding] = [1, 2].map(() =>
          closing(test, openHoldpoint({ policy, store: location, env: {} })),
        );
        const prompts: string[] = [];
        const worker = working.worker({
          async run({ prompt }) {
            if (prompts.push(prompt) === 2) worker.stop();
            return 'done';
          },
        });
        await adding.tasks.add([{ prompt: 'first' }]);
        const running = worker.run();
        while (prompts.length === 0) await adding.plans.show('any');
        await adding.tasks.add([{ prompt: 'second' }]);
        await running;
        expect(prompts).to.deep.equal(['first', 'second']);
      });
    },
  );
}

describe('what is left in a session of PgBouncer', { skip: WITHOUT_PGBOUNCER }, () => {
  it('is nothing, where other programs share it', async (test) => {
    const { location } = closing(test, await startPgBouncer('transaction', 1));
    const store = await open(test, location);
    await count(store, 'a');
    await store.get('plan', 'a');
    test.after(await store.watch(() => undefined));
    const left = await sql(
      location,
      `SELECT name FROM pg_prepared_statements UNION ALL SELECT pg_listening_channels()
       UNION ALL SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout'
       UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`,
    );
    expect(left).to.deep.equal([]);
  });

  it('is a LISTEN that wakes a worker, with pool_mode=session', async (test) => {
    const { location, direct } = closing(test, await startPgBouncer('session', 9));
    const store = await open(test, withParameters(location, { pool_mode: 'session' }));
    let wake = (): void => undefined;
    test.after(await store.watch(() => wake()));
    const listening = `SELECT FROM pg_stat_activity WHERE usename = '${schemaOf(direct)}' AND query LIKE 'LISTEN %'`;
    expect(await sql(direct, listening)).to.have.length(1);
    await Promise.all([
      new Promise<void>((resolve) => (wake = resolve)),
      sql(direct, 'NOTIFY holdpoint_work'),
    ]);
  });
});

describe('a URL that does not suit its PgBouncer', { skip: WITHOUT_PGBOUNCER }, () => {
  it('is told what to change', async (test) => {
    const { location } = closing(test, await startPgBouncer('transaction', 1));
    await rejects(openStore(withParameters(location, { options: '--search_path=a' })), /ALTER ROLE/);
    await rejects(openStore(withParameters(location, { pool_mode: 'sesion' })), /"session" or "transaction"/);
    await rejects(openStore(withParameters(location, { lock_timeout: 'soon' })), /Correct that parameter/);
    const mistaken = withParameters(location, { pool_mode: 'session' });
    await count(await open(test, mistaken), 'a');
    await rejects(count(await open(test, mistaken), 'a'), /remove pool_mode=session/);
  });
});
