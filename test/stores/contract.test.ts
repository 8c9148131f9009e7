import { describe, it } from 'node:test';
import { rejects } from 'node:assert/strict';
import { expect } from 'chai';
import { sha256 } from '../../src/core/hash.js';
import { newPlan } from '../../src/core/plans/plan.js';
import { collect } from '../../src/engine/collect.js';
import { INDEXES } from '../../src/engine/indexes.js';
import { timeKey } from '../../src/core/sort-keys.js';
import { eachLink, eachRecord, listPage } from '../../src/engine/store.js';
import { openStore } from '../../src/stores/open.js';
import { closing } from '../support/scratch.js';
import { STORE_KINDS } from '../support/stores.js';
import { CHARGE } from './counting.js';

const key = (id) => ({ kind: 'plan', id }) as const;
const link = (plan, seq) =>
  ({ plan, seq, at: 500, origin: 'decision', entry: `{"n":${seq}}`, hash: sha256(`${seq}`) }) as const;
const withSteps = (id, steps) => ({
  ...newPlan(id, null),
  counters: { ...newPlan(id, null).counters, steps },
});

function countUp(store, id, keys = [key(id)]) {
  return store.transact(keys, (transaction) => {
    const steps = (transaction.get('plan', id)?.counters.steps ?? 0) + 1;
    transaction.put('plan', withSteps(id, steps));
    return steps;
  });
}

for (const { name, durable, skip, newLocation } of STORE_KINDS) {
  describe(`the ${name} store`, { skip }, () => {
    const open = async (test, location?) => closing(test, await openStore(location ?? (await newLocation())));

    it('shows a transaction its own writes and removals', async (test) => {
      const store = await open(test);
      const seen = await store.transact([key('a')], (transaction) => {
        const before = transaction.get('plan', 'a');
        transaction.put('plan', withSteps('a', 1));
        const between = transaction.get('plan', 'a');
        transaction.remove('plan', 'a');
        return [before, between, transaction.get('plan', 'a')];
      });
      expect(seen).to.deep.equal([undefined, withSteps('a', 1), undefined]);
      expect(await store.get('plan', 'a')).to.equal(undefined);
      expect(await store.list('plan', { limit: 5 })).to.deep.equal([]);
    });

    it('keeps nothing of a decision that throws, and all of its neighbours', async (test) => {
      const store = await open(test);
      const failing = () =>
        store.transact([key('a')], (transaction) => {
          transaction.put('plan', withSteps('a', 99));
          transaction.append(link('a', 1));
          throw new Error('no');
        });
      const results = await Promise.allSettled([countUp(store, 'a'), failing(), countUp(store, 'a')]);
      expect(results.map((result) => result.value ?? result.reason.message)).to.deep.equal([1, 'no', 2]);
      expect(await store.readAudit({ after: 0, limit: 5 })).to.deep.equal([]);
    });

    it('refuses a decision that is not synchronous', async (test) => {
      const store = await open(test);
      await rejects(
        store.transact([key('a')], async (transaction) => transaction.put('plan', withSteps('a', 1))),
        /synchronous/,
      );
      expect(await store.get('plan', 'a')).to.equal(undefined);
    });

    it('runs parallel transactions one after another, whether or not they name their keys', async (test) => {
      const store = await open(test);
      const counts = await Promise.all(
        Array.from({ length: 60 }, (_, index) => countUp(store, 'a', index % 2 ? [] : undefined)),
      );
      expect(new Set(counts).size).to.equal(60);
      expect(await store.get('plan', 'a')).to.deep.equal(withSteps('a', 60));
    });

    it('keeps text as it was given', async (test) => {
      const store = await open(test);
      const text = `'); DROP TABLE records; -- "{a,b}" \\ %_ é 😀`;
      const plan = {
        ...newPlan(text),
        owner: text,
        guardrails: { repeat_exempt: [text, '\u0000', '\ud800'] },
      };
      await store.transact([key(text)], (transaction) => transaction.put('plan', plan));
      expect(await store.get('plan', text)).to.deep.equal(plan);
    });

    it('shares no object with its caller', async (test) => {
      const store = await open(test);
      const plan = withSteps('a', 1);
      await store.transact([key('a')], (transaction) => transaction.put('plan', plan));
      plan.counters.steps = 2;
      (await store.get('plan', 'a')).counters.steps = 3;
      expect(await store.get('plan', 'a')).to.deep.equal(withSteps('a', 1));
    });

    it('lists records in the order of their bytes, across pages', async (test) => {
      const store = await open(test);
      const ids = [
        'B',
        'a',
        ...Array.from({ length: 1100 }, (_, index) => `p${1000 + index}`),
        '\uff5e',
        '😀',
      ];
      await store.transact(ids.map(key), (transaction) =>
        ids.toReversed().forEach((id) => transaction.put('plan', newPlan(id, null))),
      );
      expect((await collect(eachRecord(store, 'plan'))).map(({ id }) => id)).to.deep.equal(ids);
      const between = await store.list('plan', { after: 'B', before: 'p1001', limit: 9 });
      expect(between.map(({ id }) => id)).to.deep.equal(['a', 'p1000']);
    });

    it('lists an index by sort key, and follows records that move, leave it or are removed', async (test) => {
      const store = await open(test);
      const put = (...holds) =>
        store.transact([], (transaction) => holds.forEach((hold) => transaction.put('hold', hold)));
      const indexed = async (query = {}) =>
        (await store.list('hold', { index: 'open', limit: 9, ...query })).map(({ id }) => id);
      await put(
        ...Object.entries({ late: 1000, a: 20, B: 20, early: 3 }).map(([id, expires_at]) => ({
          id,
          expires_at,
        })),
      );
      expect(await indexed()).to.deep.equal(['early', 'B', 'a', 'late']);
      expect(await indexed({ after: timeKey(4), before: timeKey(1000) })).to.deep.equal(['B', 'a']);
      expect(await indexed({ limit: 1 })).to.deep.equal(['early']);
      expect(await indexed({ index: 'pending' })).to.deep.equal([]);
      expect(await store.list('approval', { index: 'open', limit: 9 })).to.deep.equal([]);

      await put({ id: 'early', expires_at: 2000 }, { id: 'a', expires_at: 20, expired: true });
      await store.transact([], (transaction) => transaction.remove('hold', 'B'));
      expect(await indexed()).to.deep.equal(['late', 'early']);
      expect(await indexed({ index: undefined })).to.deep.equal(['a', 'early', 'late']);
    });

    it('keeps a record in several indexes, each moving on its own', async (test) => {
      const store = await open(test);
      INDEXES.session = ({ id, model, plan }) => ({
        model: `${model}/${id}`,
        ...(plan && { plan: `${plan}/${id}` }),
      });
      test.after(() => (INDEXES.session = null));
      const put = (id, model, plan?) =>
        store.transact([], (transaction) => transaction.put('session', { id, model, plan }));
      const idsIn = async (index) =>
        (await store.list('session', { index, limit: 9 })).map(({ id }) => id).join('');
      const both = () => Promise.all(['model', 'plan'].map(idsIn));
      await Promise.all([put('a', '1', '3'), put('b', '2', '2'), put('c', '3')]);
      expect(await both()).to.deep.equal(['abc', 'ba']);
      await Promise.all([put('a', '0', '0'), put('a', '4', '3'), put('c', '3', '1')]);
      expect(await both()).to.deep.equal(['bca', 'cba']);
      await Promise.all([
        put('c', '3'),
        store.transact([], (transaction) => transaction.remove('session', 'b')),
      ]);
      await put('b', '9');
      expect(await both()).to.deep.equal(['cab', 'a']);
    });

    it('pages by a cursor that outlives the record it came from', async (test) => {
      const store = await open(test);
      await store.transact([], (transaction) =>
        [...'dcba'].forEach((id, expires_at) => transaction.put('hold', { id, expires_at })),
      );
      const first = await listPage(store, 'hold', { index: 'open', limit: 2 });
      await store.transact([], (transaction) => transaction.remove('hold', 'c'));
      const second = await listPage(store, 'hold', { index: 'open', limit: 2, after: first.next });
      expect([...first.items, ...second.items].map(({ id }) => id).join('')).to.equal('dcba');
      expect(second.next).to.equal(undefined);
    });

    it('takes no id with a NUL for the id that ends there', async (test) => {
      const store = await open(test);
      await countUp(store, 'a');
      expect(await store.get('plan', 'a\0b')).to.equal(undefined);
      await rejects(countUp(store, 'a\0b'), /cannot keep the id/);
      expect(await store.get('plan', 'a')).to.deep.equal(withSteps('a', 1));
    });

    it('reads a chain that starts after a checkpoint', async (test) => {
      const store = await open(test);
      await store.transact([key('a')], (transaction) =>
        [5, 6, 7].forEach((seq) => transaction.append(link('a', seq))),
      );
      const read = async (after) =>
        (await store.readAudit({ plan: 'a', after, limit: 2 })).map(({ seq }) => seq);
      expect([await read(0), await read(5), await read(7)]).to.deep.equal([[5, 6], [6, 7], []]);
    });

    it('removes links with their transaction, and never uses their positions again', async (test) => {
      const store = await open(test);
      const change = (work) =>
        store.transact([key('a')], (transaction) => {
          transaction.put('plan', withSteps('a', 1));
          work(transaction);
        });
      const places = async (plan?) =>
        (await store.readAudit({ plan, after: 0, limit: 9 })).map(({ seq, position }) => [seq, position]);
      await change((transaction) => [1, 2, 3].forEach((seq) => transaction.append(link('a', seq))));
      const [, second, third] = await places();
      await rejects(
        change((transaction) => {
          transaction.removeLink(link('a', 2));
          throw new Error('no');
        }),
      );
      await change((transaction) => transaction.removeLink(link('a', 1)));
      expect([await places(), await places('a')]).to.deep.equal(Array(2).fill([second, third]));
      await change((transaction) => [1, 2, 3].forEach((seq) => transaction.removeLink(link('a', seq))));
      expect(await places()).to.deep.equal([]);
      await change((transaction) => transaction.append(link('a', 4)));
      expect((await store.readAudit({ after: third[1], limit: 9 })).map(({ seq }) => seq)).to.deep.equal([4]);
    });

    it('finds the links of a range of time, however far apart and out of order', async (test) => {
      const store = await open(test);
      const times = new Map([1, 10_000, 10_001, 10_002, 10_050].map((seq, index) => [seq, 104 - index]));
      await store.transact([key('a')], (transaction) => {
        for (let seq = 1; seq <= 10_050; seq++)
          transaction.append({ ...link('a', seq), at: times.get(seq) ?? 500 });
      });
      for (const plan of [undefined, 'a']) {
        const read = async (from, to, limit = 9) =>
          (await store.readAudit({ plan, after: 0, limit, within: { from, to } })).map(({ seq }) => seq);
        expect(await read(100, 500)).to.deep.equal([...times.keys()]);
        expect(await read(101, 104)).to.deep.equal([10_000, 10_001, 10_002]);
        expect(await read(100, 500, 3)).to.deep.equal([1, 10_000, 10_001]);
        expect(await read(0, 100)).to.deep.equal([]);
      }
    });

    it('writes a charge that was not named in one round, and still reads it after a write that failed', async (test) => {
      const store = await open(test);
      let rounds = 0;
      await store.transact([], (transaction) => (rounds++, transaction.put('charge', CHARGE)));
      const failed = store.transact([], (transaction) => {
        transaction.remove('charge', CHARGE.id);
        throw new Error('no');
      });
      const read = store.transact([], (transaction) => transaction.get('charge', CHARGE.id));
      await rejects(failed);
      expect([rounds, await read]).to.deep.equal([1, CHARGE]);
    });

    it('keeps no trace of a key that was named or read but not written', async (test) => {
      const store = await open(test);
      await store.transact([key('a'), key('named')], (transaction) => {
        transaction.get('plan', 'read');
        transaction.put('plan', withSteps('a', 1));
      });
      expect(await store.list('plan', { limit: 5 })).to.deep.equal([withSteps('a', 1)]);
    });

    it('reads the audit chain by plan, and whole in the order of writing', async (test) => {
      const store = await open(test);
      const links = Array.from({ length: 1200 }, (_, index) => link(index % 2 ? 'a' : 'b', (index >> 1) + 1));
      await store.transact([key('a'), key('b')], (transaction) =>
        links.forEach((each) => transaction.append(each)),
      );
      const read = async (...query) =>
        (await collect(eachLink(store, ...query))).map(({ position, ...rest }) => rest);
      expect(await read()).to.deep.equal(links);
      expect(await read('a', 7)).to.deep.equal(links.filter(({ plan, seq }) => plan === 'a' && seq > 7));
    });

    it('gives each indexed record to one claim only, and wakes a watcher for new work', async (test) => {
      const location = await newLocation();
      const store = await open(test, location);
      const other = durable ? await open(test, location) : store;
      const woken = {};
      woken.promise = new Promise((resolve) => (woken.resolve = resolve));
      const unwatch = await other.watch(async () => (await other.get('task', 't0')) && woken.resolve());
      const alive = setInterval(() => undefined, 1000);
      const ids = Array.from({ length: 30 }, (_, index) => `t${index}`);
      const queued = { status: 'queued', priority: 0, unmet: 0, dependants: [], told: 0 };
      await store.transact([], (transaction) =>
        ids.forEach((id) => transaction.put('task', { ...queued, id, order: id })),
      );
      await woken.promise;
      clearInterval(alive);
      await unwatch();

      const take = (from) =>
        from.claim({ kind: 'task', index: 'open', limit: 4, keysOf: () => [] }, (transaction, tasks) =>
          tasks.map((task) => (transaction.put('task', { ...task, status: 'completed' }), task.id)),
        );
      const taken = [];
      while (taken.length < ids.length)
        taken.push(...(await Promise.all([store, other, store, other].map(take))).flat());
      expect(taken.sort()).to.deep.equal(ids.sort());
    });

    if (!durable) return;

    it('finishes what is under way when closed, and has it when opened again', async (test) => {
      const location = await newLocation();
      const store = await openStore(location);
      await Promise.all([countUp(store, 'a'), store.close()]);
      await rejects(countUp(store, 'a'), { code: 'store_unavailable' });
      expect(await (await open(test, location)).get('plan', 'a')).to.deep.equal(withSteps('a', 1));
    });

    it('loses no update between connections, also of a record that is new', async (test) => {
      const location = await newLocation();
      const stores = await Promise.all([1, 2, 3].map(() => open(test, location)));
      for (const id of ['a', 'b', 'c']) {
        const counts = await Promise.all(
          stores.flatMap((store) => [countUp(store, id), countUp(store, id, [])]),
        );
        expect(counts.sort()).to.deep.equal([1, 2, 3, 4, 5, 6]);
      }
    });
  });
}
