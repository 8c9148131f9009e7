import { rejects } from 'node:assert/strict';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { MIGRATIONS } from '../../src/stores/migrations/index.js';
import { openStore } from '../../src/stores/open.js';
import { openPostgresStore } from '../../src/stores/postgres/store.js';
import { startChild } from '../support/child.js';
import { newPostgresLocation, schemaOf, sql, withParameters, WITHOUT_POSTGRES } from '../support/postgres.js';
import { closing } from '../support/scratch.js';
import { count, countIn } from './counting.js';

const andThen = (...texts: string[]) => [
  ...MIGRATIONS,
  ...texts.map((postgres) => ({ sqlite: '', postgres })),
];
const formatOf = async (location) => (await sql(location, 'SELECT version FROM holdpoint_format'))[0].version;

describe('locks in PostgreSQL', { skip: WITHOUT_POSTGRES }, () => {
  it('meets no deadlock when connections name keys in opposite orders', async (test) => {
    const location = await newPostgresLocation();
    // With the detector out of the way, a deadlock ends in a refusal and not in a quiet retry.
    const options = `--search_path=${schemaOf(location)} --deadlock_timeout=1h`;
    const open = async () => closing(test, await openStore(withParameters(location, { options })));
    const stores = await Promise.all([open(), open(), open(), open()]);
    const ids = Array.from({ length: 50 }, (_, index) => `p${index}`);
    await Promise.all(
      stores.map(async (store, index) => {
        for (let turn = 0; turn < 10; turn++) await count(store, ...(index % 2 ? ids : ids.toReversed()));
      }),
    );
    const links = await stores[0].readAudit({ after: 0, limit: 5000 });
    for (const id of ids) {
      const order = links.filter(({ plan }) => plan === id).map(({ seq }) => seq);
      expect(order).to.deep.equal(Array.from({ length: 40 }, (_, index) => index + 1));
    }
  });

  it('fails only the decision whose keys never settle, or cannot be kept', async (test) => {
    const store = closing(test, await openStore(await newPostgresLocation()));
    let next = 0;
    const [counted] = await Promise.all([
      count(store, 'a'),
      rejects(
        store.transact([], (transaction) => countIn(transaction, `new${next++}`)),
        /could not lock/,
      ),
      rejects(count(store, 'a\0'), /cannot keep the id/),
    ]);
    expect(counted).to.deep.equal([1]);
    expect((await store.list('plan', { limit: 9 })).map(({ id }) => id)).to.deep.equal(['a']);
    expect(await store.get('plan', 'a\0')).to.equal(undefined);
  });

  it('leaves no idle connection that keeps a process alive', async () => {
    // The timer fires only if something else keeps the process going, and before idle connections expire.
    const { ended } = startChild(
      `const store = await holdpoint.openStore(input.store);
       await store.get('plan', 'a');
       setTimeout(() => process.exit(1), 5000).unref();`,
      { store: await newPostgresLocation() },
    );
    expect((await ended).status).to.equal(0);
  });
});

describe('formats in PostgreSQL', { skip: WITHOUT_POSTGRES }, () => {
  it('applies only the migrations that a store lacks, once, all or none', async () => {
    const location = await newPostgresLocation();
    await (await openStore(location)).close();
    const next = 'CREATE TABLE later (id text); SELECT pg_sleep(0.2)';
    await rejects(openPostgresStore(location, andThen(next, 'NOT SQL')), { code: 'store_unavailable' });
    expect(await formatOf(location)).to.equal(MIGRATIONS.length);
    await Promise.all([1, 2, 3].map(async () => (await openPostgresStore(location, andThen(next))).close()));
    expect(await formatOf(location)).to.equal(MIGRATIONS.length + 1);
  });

  it('refuses a newer format and leaves it as it is', async () => {
    const location = await newPostgresLocation();
    await (await openPostgresStore(location, andThen('SELECT'))).close();
    await rejects(openStore(location), { code: 'store_unavailable', message: /Upgrade Holdpoint/ });
    expect(await formatOf(location)).to.equal(MIGRATIONS.length + 1);
  });

  it('needs the right to create tables only to migrate', async (test) => {
    const location = await newPostgresLocation();
    const name = schemaOf(location);
    const limited = withParameters(location, { options: `--search_path=${name} --role=${name}` });
    await sql(location, `CREATE ROLE ${name}; GRANT USAGE ON SCHEMA ${name} TO ${name}`);
    await rejects(openStore(limited), { code: 'store_unavailable', message: /right to create tables/ });

    await (await openStore(location)).close();
    await sql(
      location,
      `GRANT SELECT ON holdpoint_format TO ${name};
       GRANT SELECT, INSERT, UPDATE, DELETE ON holdpoint_records, holdpoint_index_entries, holdpoint_charges TO ${name};
       GRANT SELECT, INSERT ON holdpoint_audit TO ${name}`,
    );
    expect(await count(closing(test, await openStore(limited)), 'a')).to.deep.equal([1]);
  });

  it('refuses a database that cannot keep all text', async (test) => {
    const location = await newPostgresLocation();
    const name = schemaOf(location);
    await sql(
      location,
      `CREATE DATABASE ${name} TEMPLATE template0 ENCODING LATIN1 LOCALE 'C' LOCALE_PROVIDER libc`,
    );
    test.after(() => sql(location, `DROP DATABASE ${name} (FORCE)`));
    const url = Object.assign(new URL(location), { pathname: name, search: '' });
    await rejects(openStore(url.href), { code: 'store_unavailable', message: /Use a UTF8 database/ });
  });
});
