import { rejects } from 'node:assert/strict';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { KINDS } from '../../src/engine/indexes.js';
import type { Store } from '../../src/engine/store.js';
import { copyContents, copyStore } from '../../src/stores/copy.js';
import { openDurableStore, storeExists } from '../../src/stores/open.js';
import { startProxy } from '../support/postgres-proxy.js';
import { WITHOUT_POSTGRES } from '../support/postgres.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES, newLocation } from '../support/stores.js';
import { CHARGE, count, countIn } from './counting.js';

const ALL = { limit: 10_000 };
const open = async (test, location) => closing(test, await openDurableStore(location));

/** A SQLite store with records of every kind, and more than a page of holds and of links. */
async function filledSource(test) {
  const location = await newLocation('sqlite');
  const store = await open(test, location);
  await store.transact([], (transaction) => {
    transaction.put('charge', CHARGE);
    for (const kind of KINDS.filter((kind) => kind !== 'charge'))
      transaction.put(kind, { id: 'é😀', status: 'pending', expires_at: 7, dependants: [], text: '\0' });
    for (let n = 0; n < 1100; n++) {
      countIn(transaction, n % 3 ? 'b' : 'a');
      transaction.put('hold', { id: `h${n}`, expires_at: 5000 - n, expired: n % 10 === 0 });
    }
  });
  return { location, store };
}

async function everything(store: Store) {
  return {
    records: (await Promise.all(KINDS.map((kind) => store.list(kind, ALL)))).flat(),
    open: await store.list('hold', { index: 'open', ...ALL }),
    pending: await store.list('approval', { index: 'pending', ...ALL }),
    links: (await store.readAudit({ after: 0, ...ALL })).map(({ position, ...link }) => link),
  };
}

/** The store, with `event` happening once, when its records have been read and its links have not. */
function midway(store: Store, event: () => unknown): Store {
  const events = [event];
  return { ...store, readAudit: async (query) => (await events.pop()?.(), store.readAudit(query)) };
}

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`a copy from SQLite to ${name}`, { skip }, () => {
    it('loses nothing, and the target can go on from there', async (test) => {
      const source = await filledSource(test);
      const to = await newLocation();
      expect(await copyStore(source.location, to)).to.deep.equal({
        ok: true,
        value: { records: KINDS.length + 1102, audit_entries: 1100 },
      });
      const target = await open(test, to);
      expect(await everything(target)).to.deep.equal(await everything(source.store));
      expect(await count(target, 'a')).to.deep.equal([368]);
      expect((await everything(target)).links.at(-1)).to.include({ plan: 'a', seq: 368 });
    });

    it('refuses a target that is not empty', async (test) => {
      const to = await newLocation();
      const target = await open(test, to);
      await count(target, 'other');
      const before = await everything(target);
      expect((await copyStore((await filledSource(test)).location, to)).error.message).to.contain(
        'not empty',
      );
      expect(await everything(target)).to.deep.equal(before);
    });

    it('refuses a missing source, and makes neither store', async () => {
      const [from, to] = [await newLocation(), await newLocation()];
      expect((await copyStore(from, to)).error.message).to.contain('no store at the source');
      expect([await storeExists(from), await storeExists(to)]).to.deep.equal([false, false]);
    });

    for (const [what, event, message] of [
      ['fails', () => Promise.reject(new Error('interrupted')), /interrupted/],
      ['changes', (store) => count(store, 'a'), /source changed/],
    ] as const) {
      it(`leaves the target empty when the source ${what} midway, and can be redone`, async (test) => {
        const { location, store } = await filledSource(test);
        const to = await newLocation();
        const target = await open(test, to);
        await rejects(
          copyContents(
            midway(store, () => event(store)),
            target,
          ),
          message,
        );
        expect(await everything(target)).to.deep.equal({ records: [], open: [], pending: [], links: [] });
        expect((await copyStore(location, to)).ok).to.equal(true);
      });
    }

    it('says so when the target differs afterwards', async (test) => {
      const target = await open(test, await newLocation());
      const meddled = { ...target, ...midway(target, () => count(target, 'a')) };
      await rejects(copyContents((await filledSource(test)).store, meddled), /differs from the source/);
    });
  });
}

it(
  'copies to PostgreSQL over a connection that drops, and back',
  { skip: WITHOUT_POSTGRES },
  async (test) => {
    const source = await filledSource(test);
    const proxy = closing(test, await startProxy(await newLocation('postgres')));
    proxy.failAt('h999', 'lose request');
    expect((await copyStore(source.location, proxy.location)).ok).to.equal(true);
    expect(proxy.mishaps).to.equal(1);
    const back = await newLocation('sqlite');
    await copyStore(proxy.location, back);
    expect(await everything(await open(test, back))).to.deep.equal(await everything(source.store));
  },
);
