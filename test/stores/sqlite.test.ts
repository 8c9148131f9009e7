import { rejects } from 'node:assert/strict';
import { chmodSync, copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { it } from 'node:test';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'chai';
import { openHoldpoint, openStore } from '../../src/index.js';
import { MIGRATIONS } from '../../src/stores/migrations/index.js';
import { openSqliteStore } from '../../src/stores/sqlite/store.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { count } from './counting.js';

const newPath = () => join(scratchFolder(), 'state.db');
const entry = (reason) => ({
  timestamp: '2026-03-01T09:00:00Z',
  event_type: 'step',
  result: 'allowed',
  reason,
});

it('leaves the old state whole when the database fails between the two writes of a load', async (test) => {
  const store = newPath();
  const { plans } = closing(test, openHoldpoint({ policy: { document: {} }, store }));
  const before = await plans.load('p', {
    guardrails: { max_steps: 1 },
    audit_trail: { entries: [entry('old')] },
  });
  closing(test, new DatabaseSync(store)).exec(
    `CREATE TRIGGER fault BEFORE INSERT ON audit WHEN new.entry LIKE '%second%' BEGIN SELECT RAISE(ABORT, 'injected'); END`,
  );
  const metadata = {
    guardrails: { max_steps: 2 },
    audit_trail: { entries: [entry('first'), entry('second')] },
  };
  await rejects(plans.load('p', metadata), { code: 'store_unavailable', message: /injected/ });
  expect(await plans.export('p')).to.deep.equal(before);
});

it('applies only the migrations that a store lacks, all or none', async () => {
  const path = newPath();
  await (await openStore(path)).close();
  const next = { sqlite: 'CREATE TABLE later (id TEXT)' };
  await rejects(openSqliteStore(path, [...MIGRATIONS, next, { sqlite: 'NOT SQL' }]), {
    code: 'store_unavailable',
  });
  await (await openSqliteStore(path, [...MIGRATIONS, next])).close();
  await rejects(openStore(path), new RegExp(`has format ${MIGRATIONS.length + 1},`));
});

const unusable = {
  'a newer format': [
    /Upgrade Holdpoint/,
    async (path) => (await openSqliteStore(path, [...MIGRATIONS, { sqlite: '' }])).close(),
  ],
  "another program's database": [
    /another program/,
    (path) => new DatabaseSync(path).exec('CREATE TABLE notes (text)'),
  ],
  'a file that is no database': [
    /Point --store at/,
    (path) => writeFileSync(path, 'some notes\n'.repeat(100)),
  ],
};
for (const [name, [message, make]] of Object.entries(unusable)) {
  it(`refuses ${name} and leaves it as it is`, async () => {
    const path = newPath();
    await make(path);
    const before = readFileSync(path);
    await rejects(openStore(path), { code: 'store_unavailable', message });
    expect(readFileSync(path).equals(before)).to.equal(true);
  });
}

it('reports a read that fails inside a decision as an outage', async (test) => {
  const store = newPath();
  const { checkTools } = closing(test, openHoldpoint({ policy: { document: {} }, store }));
  const check = () => checkTools({ plan: 'p', calls: [{ name: 'search' }] });
  await check();
  closing(test, new DatabaseSync(store)).exec('ALTER TABLE records RENAME TO elsewhere');
  await rejects(check(), { code: 'store_unavailable', message: /no such table/ });
});

it('remembers nothing of a transaction that failed', async (test) => {
  const path = newPath();
  const store = closing(test, await openStore(path));
  closing(test, new DatabaseSync(path)).exec(
    `CREATE TRIGGER fault BEFORE INSERT ON audit WHEN new.plan = 'bad' BEGIN SELECT RAISE(ABORT, 'injected'); END`,
  );
  await count(store, 'p');
  await rejects(count(store, 'p', 'new', 'bad'), { message: /injected/ });
  expect(await count(store, 'p', 'new')).to.deep.equal([2, 1]);
});

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);

it('makes a store, its log and its folder for their owner alone', async (test) => {
  const before = process.umask(0);
  test.after(() => process.umask(before));
  const path = join(scratchFolder(), 'new', 'state.db');
  await count(closing(test, await openStore(path)), 'a');
  const made = [dirname(path), path, `${path}-wal`, `${path}-shm`];
  expect(made.map(modeOf)).to.deep.equal(['700', '600', '600', '600']);
});

it('keeps the mode that an operator gave a store', async (test) => {
  const path = newPath();
  await (await openStore(path)).close();
  chmodSync(path, 0o660);
  await count(closing(test, await openStore(path)), 'a');
  expect(modeOf(path)).to.equal('660');
});

it('has everything in its one file once it is closed, and may be closed twice', async (test) => {
  const [path, copy] = [newPath(), newPath()];
  const store = await openStore(path);
  await count(store, 'a');
  await store.close();
  await store.close();
  copyFileSync(path, copy);
  expect(await count(closing(test, await openStore(copy)), 'a')).to.deep.equal([2]);
});

it('sees what another connection has changed in a record that it wrote itself', async (test) => {
  const path = newPath();
  const [one, other] = [closing(test, await openStore(path)), closing(test, await openStore(path))];
  expect([await count(one, 'a'), await count(other, 'a'), await count(one, 'a')]).to.deep.equal([
    [1],
    [2],
    [3],
  ]);
  await other.transact([], (transaction) => transaction.remove('plan', 'a'));
  expect(await one.transact([], (transaction) => transaction.get('plan', 'a'))).to.equal(undefined);
});

it('reads its own latest write of a record that has grown long, and its own removal', async (test) => {
  const store = closing(test, await openStore(newPath()));
  const read = () => store.transact([], (transaction) => transaction.get('session', 's')?.model);
  for (const model of ['short', 'long'.repeat(1000)]) {
    await store.transact([], (transaction) => transaction.put('session', { id: 's', model }));
    expect(await read()).to.equal(model);
  }
  await store.transact([], (transaction) => transaction.put('session', { id: 's', model: 'short' }));
  await store.transact([], (transaction) => transaction.remove('session', 's'));
  expect(await read()).to.equal(undefined);
});
