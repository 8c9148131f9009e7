import { rejects } from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { prune } from '../../src/modules/retention/prune.js';
import { openStore, type Store } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { newLocation, STORE_KINDS } from '../support/stores.js';
import { hashesOf, linesOf, openEngine } from './history.js';

const newFile = () => join(scratchFolder(), 'archive.jsonl');
const monthAgo = () => ({ before: Date.now() - 30 * 86_400_000, now: Date.now() });

for (const { name, durable, skip, newLocation } of STORE_KINDS) {
  describe(`pruning the ${name} store`, { skip }, () => {
    it('archives what it removes as the export had it, and changes no figure', async (test) => {
      const { holdpoint, addCalls, books, entries } = openEngine(test, await newLocation());
      await addCalls(240, 40);
      await addCalls(6, 1);
      const [before, all, heads] = [await books(), await entries(), await collect(holdpoint.audit.heads())];
      const options = { before: '30d', archive: newFile() };
      const counts = { audit_entries: 480, plans: 120, charges: 240 };

      expect(succeeded(await holdpoint.prune({ ...options, dry_run: true }))).to.deep.include({
        ...counts,
        broken: [],
      });
      expect(await entries()).to.deep.equal(all);
      expect(succeeded(await holdpoint.prune(options))).to.deep.include({ ...counts, broken: [] });
      expect([...linesOf(options.archive), ...(await entries())]).to.deep.equal(all);
      expect(await books()).to.deep.equal(before);
      expect(await collect(holdpoint.plans.list())).to.have.length(6);
      expect(await holdpoint.audit.verify(heads)).to.deep.equal({
        ok: true,
        entries: 12,
        faults: [],
        pruned: 480,
      });
      expect(succeeded(await holdpoint.prune(options))).to.include({ audit_entries: 0, charges: 0 });
    });

    it('loses nothing, wherever it is cut off', async (test) => {
      const { holdpoint, context, addCalls, books, entries } = openEngine(test, await newLocation());
      await addCalls(120, 40);
      const [before, all] = [await books(), await entries()];
      const archived = [];
      let failures = 0;
      // The attempts are cut off after 0, 1, 2 and 3 transactions or writes to the archive, in turn.
      for (let isDone = false; !isDone;) {
        let allowed = failures % 4;
        const step = () => (allowed-- > 0 ? Promise.resolve() : Promise.reject(new Error('cut off')));
        const { store } = context();
        const dying: Store = {
          ...store,
          transact: (keys, decide) => step().then(() => store.transact(keys, decide)),
        };
        const archive = (lines) => step().then(() => void archived.push(...lines));
        isDone = await prune(dying, monthAgo(), { archive }).then(Boolean, () => void failures++);
        expect(hashesOf([...archived, ...(await entries())])).to.deep.equal(hashesOf(all));
        expect([await books(), (await holdpoint.audit.verify()).faults]).to.deep.equal([before, []]);
      }
      expect([failures > 8, await entries()]).to.deep.equal([true, []]);
    });

    it('counts each thing once when two prune at once, beside calls and a verifier', async (test) => {
      const location = await newLocation();
      const one = openEngine(test, location);
      const other = openEngine(test, durable ? location : one.context().store);
      await one.addCalls(300, 40);
      const old = await one.entries();
      const archive = newFile();
      let calls = 300;
      let isDone = false;
      const pruned = Promise.all(
        [one, other].map(({ holdpoint }) => holdpoint.prune({ before: '30d', archive })),
      );
      const meanwhile = async (work) => {
        do await Promise.all([work(), new Promise(setImmediate)]);
        while (!isDone);
      };
      const [reports] = await Promise.all([
        pruned.then((outcomes) => outcomes.map(succeeded)).finally(() => (isDone = true)),
        meanwhile(() => other.call(`plan-${calls++ % 3}`)),
        meanwhile(async () => expect((await one.holdpoint.audit.verify()).faults).to.deep.equal([])),
      ]);

      const sum = (field) => reports[0][field] + reports[1][field];
      expect([sum('audit_entries'), sum('plans'), sum('charges')]).to.deep.equal([600, 150, 300]);
      expect(reports.flatMap(({ broken }) => broken)).to.deep.equal([]);
      expect(hashesOf(linesOf(archive))).to.deep.equal(hashesOf(old));
      expect((await one.books()).spend.total.calls).to.equal(calls);
      expect(await one.holdpoint.audit.verify()).to.include({
        ok: true,
        pruned: 600,
        entries: 2 * (calls - 300),
      });
    });

    it("does not let a single call's plan start afresh, and keeps one that was gone on with", async (test) => {
      const { holdpoint, addCalls, call } = openEngine(test, await newLocation());
      const [, gone, , kept] = await addCalls(4, 40);
      await call(kept);
      succeeded(await holdpoint.prune({ before: '30d' }));
      expect(succeeded(await holdpoint.plans.show(kept)).steps).to.equal(2);
      for (const reference of [{ plan: gone }, { plan: 'child', parent: gone }]) {
        const outcome = await holdpoint.calls.admit({ ...reference, model: 'm', worst_case: '0.1' });
        expect(outcome).to.have.nested.property('error.message').that.includes('has been pruned');
      }
    });
  });
}

for (const [name, change] of Object.entries({
  edited: `UPDATE audit SET entry = replace(entry, 'hold_', 'held_') WHERE plan = 'plan-1' AND seq = 3`,
  removed: `DELETE FROM audit WHERE plan = 'plan-1' AND seq = 3`,
})) {
  it(`does not prune away the evidence of an entry that was ${name}`, async (test) => {
    const store = await newLocation('sqlite');
    const { holdpoint, addCalls, entries } = openEngine(test, store);
    await addCalls(12, 40);
    closing(test, new DatabaseSync(store)).exec(change);
    const { faults } = await holdpoint.audit.verify();
    expect(succeeded(await holdpoint.prune({ before: '30d' })).broken).to.deep.equal(['plan-1']);
    expect((await holdpoint.audit.verify()).faults)
      .to.have.length(1)
      .and.deep.equal(faults);
    expect((await entries()).at(-1)).to.include({ plan: 'plan-1', seq: 4 });
  });
}

it("still finds the removal of a single call's plan that pruning has not reached", async (test) => {
  const store = await newLocation('sqlite');
  const { holdpoint, addCalls } = openEngine(test, store);
  await addCalls(2, 40);
  const [, recent] = await addCalls(2, 1);
  const heads = await collect(holdpoint.audit.heads());
  succeeded(await holdpoint.prune({ before: '30d' }));
  closing(test, new DatabaseSync(store)).exec(
    `DELETE FROM audit WHERE plan = '${recent}'; DELETE FROM records WHERE id = '${recent}'`,
  );
  expect((await holdpoint.audit.verify(heads)).faults.map(({ plan }) => plan)).to.deep.equal([recent]);
});

it('removes no entry that the archive has not taken', async (test) => {
  const { context, addCalls, entries } = openEngine(test, 'memory');
  await addCalls(4, 40);
  await rejects(
    prune(context().store, monthAgo(), { archive: () => Promise.reject(new Error('full')) }),
    /full/,
  );
  expect(await entries()).to.have.length(8);
});

it('appends to an archive whose last line was cut, and to no other kind of file', async (test) => {
  const { holdpoint, addCalls, entries } = openEngine(test, 'memory');
  await addCalls(1, 40);
  const archive = newFile();
  writeFileSync(archive, 'guardrails: {}\n');
  expect(await holdpoint.prune({ before: '30d', archive })).to.have.nested.property(
    'error.code',
    'invalid_request',
  );
  expect([readFileSync(archive, 'utf8'), (await entries()).length]).to.deep.equal(['guardrails: {}\n', 2]);

  writeFileSync(archive, '{"plan":"pl');
  succeeded(await holdpoint.prune({ before: '30d', archive }));
  const [cut, first] = readFileSync(archive, 'utf8').split('\n');
  expect([cut, JSON.parse(first).seq]).to.deep.equal(['{"plan":"pl', 1]);
});

it('gives the space back to the disk', async (test) => {
  const path = await newLocation('sqlite');
  async function sizeAfter(work) {
    const engine = openEngine(test, await openStore(path));
    await work(engine);
    await engine.holdpoint.close();
    return statSync(path).size;
  }
  const full = await sizeAfter(({ addCalls }) => addCalls(600, 40));
  expect(await sizeAfter(({ holdpoint }) => holdpoint.prune({ before: '30d' }))).to.be.below(full / 4);
});
