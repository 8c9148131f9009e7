import { rejects } from 'node:assert/strict';
import { describe, it } from 'node:test';
import { inspect } from 'node:util';
import { expect } from 'chai';
import pg from 'pg';
import { openStore } from '../../src/stores/open.js';
import { startProxy } from '../support/postgres-proxy.js';
import { newPostgresLocation, schemaOf, sql, withParameters, WITHOUT_POSTGRES } from '../support/postgres.js';
import { closing } from '../support/scratch.js';
import { count } from './counting.js';

const unavailable = (message: RegExp) => ({ code: 'store_unavailable', message });

/** A store behind a proxy, in which the plan "a" has counted to 1. */
async function setUp(test, parameters = {}) {
  const location = await newPostgresLocation();
  const proxy = closing(test, await startProxy(location));
  const store = closing(test, await openStore(withParameters(proxy.location, parameters)));
  await count(store, 'a');
  return { location, proxy, store };
}

/** Runs `action` in each transaction that appends a link: at once, or as it commits. `turn` counts from 1. */
function onAppend(location: string, moment: 'IMMEDIATE' | 'DEFERRED', action: string) {
  return sql(
    location,
    `CREATE SEQUENCE turns;
     CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS
       $$ DECLARE turn bigint := nextval('turns'); BEGIN ${action}; RETURN NULL; END $$;
     CREATE CONSTRAINT TRIGGER fault AFTER INSERT ON holdpoint_audit INITIALLY ${moment}
       FOR EACH ROW EXECUTE FUNCTION fault()`,
  );
}

describe('a PostgreSQL store whose connection drops', { skip: WITHOUT_POSTGRES }, () => {
  for (const [text, mishap] of [
    ['BEGIN', 'lose answer'],
    ['holdpoint_lock', 'lose answer'],
    ['holdpoint_write', 'lose answer'],
    ['COMMIT\0', 'lose request'],
    ['COMMIT\0', 'lose answer'],
    ['COMMIT\0', 'abandon'],
  ] as const) {
    it(`writes exactly once: ${mishap} at ${text.replace('\0', '')}`, async (test) => {
      const { proxy, store } = await setUp(test);
      proxy.failAt(text, mishap);
      expect(await count(store, 'a')).to.deep.equal([2]);
      expect(proxy.mishaps).to.equal(1);
      expect(await count(store, 'a')).to.deep.equal([3]);
    });
  }

  it('reads again', async (test) => {
    const { proxy, store } = await setUp(test);
    proxy.failAt('holdpoint_query', 'lose answer');
    expect(await store.get('plan', 'a')).to.include({ id: 'a' });
    expect(proxy.mishaps).to.equal(1);
  });

  it('neither acknowledges nor repeats a commit that it cannot ask about', async (test) => {
    const { proxy, store } = await setUp(test, { connect_timeout: '2' });
    proxy.failAt('COMMIT\0', 'lose answer', () => (proxy.state = 'down'));
    await rejects(count(store, 'a'), unavailable(/did not confirm a write/));
    proxy.state = 'up';
    expect(await count(store, 'a')).to.deep.equal([3]);
  });

  it('does not trust a transaction id from before a crash', async (test) => {
    const { location, proxy, store } = await setUp(test);
    // A real crash would fail the other suites. Recovery resets this time, and so does this stand-in.
    await sql(location, "CREATE TABLE pg_stat_bgwriter AS SELECT 'epoch'::timestamptz AS stats_reset");
    const options = `--search_path=${schemaOf(location)},pg_catalog`;
    const shadowed = closing(test, await openStore(withParameters(proxy.location, { options })));
    proxy.failAt('COMMIT\0', 'lose answer', () =>
      sql(location, `UPDATE ${schemaOf(location)}.pg_stat_bgwriter SET stats_reset = now()`),
    );
    await rejects(count(shadowed, 'a'), unavailable(/did not confirm a write/));
    expect(await count(store, 'a')).to.deep.equal([3]);
  });

  it('outlives the end of its idle connections', async (test) => {
    const { location, store } = await setUp(test);
    await store.get('plan', 'a');
    const ended = await sql(
      location,
      `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
       WHERE application_name = '${schemaOf(location)}' AND pid <> pg_backend_pid()`,
    );
    expect(ended.length).to.be.at.least(2);
    expect(await count(store, 'a')).to.deep.equal([2]);
    expect(await store.get('plan', 'a')).to.include({ id: 'a' });
  });
});

describe('a PostgreSQL store whose server fails', { skip: WITHOUT_POSTGRES }, () => {
  for (const moment of ['IMMEDIATE', 'DEFERRED'] as const) {
    const when = moment === 'DEFERRED' ? 'during' : 'before';
    for (const [name, action] of Object.entries({
      'an ended session': 'PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5)',
      'a serialization failure': 'RAISE serialization_failure',
      'a deadlock': 'RAISE deadlock_detected',
    })) {
      it(`tries again after ${name} ${when} the commit`, async (test) => {
        const { location, store } = await setUp(test);
        await onAppend(location, moment, `IF turn = 1 THEN ${action}; END IF`);
        expect(await count(store, 'a')).to.deep.equal([2]);
        expect(await sql(location, 'SELECT last_value::int FROM turns')).to.deep.equal([{ last_value: 2 }]);
      });
    }

    it(`refuses when the disk fills ${when} the commit, and recovers`, async (test) => {
      const { location, store } = await setUp(test);
      await onAppend(location, moment, 'IF turn = 1 THEN RAISE disk_full; END IF');
      await rejects(count(store, 'a'), unavailable(/Free some space/));
      expect(await count(store, 'a')).to.deep.equal([2]);
    });
  }

  it('gives up on a conflict that never ends', async (test) => {
    const { location, store } = await setUp(test);
    await onAppend(location, 'IMMEDIATE', 'RAISE serialization_failure');
    await rejects(count(store, 'a'), unavailable(/try again/));
  });

  it('commits synchronously, whatever the default', async (test) => {
    const location = await newPostgresLocation();
    const options = `--search_path=${schemaOf(location)} --synchronous_commit=off`;
    const store = closing(test, await openStore(withParameters(location, { options })));
    await onAppend(location, 'DEFERRED', "ASSERT current_setting('synchronous_commit') = 'on'");
    expect(await count(store, 'a')).to.deep.equal([1]);
  });

  it('reads from a read-only server, and refuses to write', async (test) => {
    const { location } = await setUp(test);
    const options = `--search_path=${schemaOf(location)} --default_transaction_read_only=on`;
    const store = closing(test, await openStore(withParameters(location, { options })));
    await rejects(count(store, 'a'), unavailable(/read-only.*primary/));
    expect((await store.get('plan', 'a')).counters.steps).to.equal(1);
  });

  it('refuses while a lock is kept, and recovers', async (test) => {
    const { location, store } = await setUp(test, { lock_timeout: '500' });
    const other = new pg.Client(location);
    test.after(() => other.end());
    await other.connect();
    await other.query('BEGIN; SELECT FROM holdpoint_records FOR UPDATE');
    await rejects(count(store, 'a'), unavailable(/kept a lock/));
    await other.query('ROLLBACK');
    expect(await count(store, 'a')).to.deep.equal([2]);
  });

  it('refuses while the server is silent, and recovers', async (test) => {
    const { proxy, store } = await setUp(test, { connect_timeout: '2', query_timeout: '2000' });
    proxy.state = 'silent';
    await Promise.all([
      rejects(count(store, 'a'), unavailable(/timeout.*can be reached/)),
      rejects(store.get('plan', 'a'), unavailable(/timeout.*can be reached/)),
    ]);
    proxy.state = 'up';
    expect(await count(store, 'a')).to.deep.equal([2]);
  });

  it('says that it cannot be reached, and never shows the password', async () => {
    const proxy = await startProxy(await newPostgresLocation());
    await proxy.close();
    const { host } = new URL(proxy.location);
    for (const [location, message] of [
      [`postgres://ada:hunter2@${host}/db`, `postgres://ada@${host}/db cannot be used: connect ECONNREFUSED`],
      [`postgresql://ada@${host}/db?password=hunter2`, 'can be reached'],
      [`postgres://${host}/hunter2@${host}/db`, 'percent-encode'],
      [`postgres://ada:hunter2@${host}:x/db`, 'cannot be read'],
    ]) {
      const error = await openStore(location).catch((error) => error);
      expect(error.code).to.equal('store_unavailable');
      expect(error.message).to.contain(message);
      expect(inspect(error)).not.to.contain('hunter2');
    }
  });
});
