// test/retention/processes.test.ts kills a prune of a quiet store. Here calls go on, and each kill has its place.
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { hashesOf, linesOf } from '../retention/history.js';
import { eventually } from '../server/support/waiting.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { crashAt, type CrashPoint, describePoint } from './support/crash.js';
import { newDrill, PATIENCE } from './support/drill.js';
import { eachOnce } from './support/evidence.js';
import type { Launch } from './support/programs.js';

const [CHARGES, ENTRIES] = ['charges', 'audit'].map((table) => `DELETE FROM (holdpoint_)?${table}`);

/** In the order of a prune's work, so that each is still ahead. A step takes 100 charges or entries. */
function pointsOf(round: number): CrashPoint[] {
  const { pick } = chance(`pruning ${round}`);
  return [
    { steps: [CHARGES, 'COMMIT'], when: 'before' },
    { steps: [CHARGES, 'COMMIT'], when: pick(['during', 'after'] as const) },
    { steps: [ENTRIES], when: pick(['before', 'after'] as const) },
    { steps: [ENTRIES, 'COMMIT'], when: 'after' },
    { steps: [ENTRIES, 'COMMIT'], when: pick(['before', 'during'] as const) },
  ];
}

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(
    `loses no history on ${name} while pruning is killed beside a busy server`,
    { skip, ...PATIENCE },
    async (test) => {
      const [store, folder] = [await newLocation(), scratchFolder()];
      const drill = await newDrill(test, store);
      const reader = closing(test, openHoldpoint({ policy: null, store }));
      const load = drill.loadOn([await drill.serve()]);
      const trail = () => collect(reader.audit.export());
      let earlier = [];

      for (let round = 0; round < SCALE; round++) {
        // With their settlements, that is more than one step of entries.
        await load.more(60);
        await load.close();
        // A caller can have its reply a moment before the call is settled.
        const old = await eventually(async () => {
          const entries = await trail();
          const count = (event: string) =>
            entries.filter(({ event_type, result }) => event_type === event && result === 'allowed').length;
          expect(count('settlement')).to.equal(count('call'));
          return entries;
        });
        earlier = eachOnce([...earlier, ...old]);
        const cutoff = Date.now() + 1;
        await eventually(() => expect(Date.now()).to.be.above(cutoff));
        const before = new Date(cutoff).toISOString();
        const spend = async () =>
          succeeded(await reader.spend({ by: ['key', 'model', 'budget', 'plan'], until: before }));
        const spent = await spend();

        const archive = join(folder, `${round}.jsonl`);
        const prune = (launch?: Launch) =>
          drill.command(['store', 'prune', '--before', before, '--archive', archive], launch);
        async function checkAfter(what: string): Promise<void> {
          await load.close();
          const kept = (await trail()).filter(({ timestamp }) => timestamp < before);
          expect(hashesOf([...linesOf(archive), ...kept]), `entries after ${what}`).to.deep.equal(
            hashesOf(old),
          );
          expect(await spend(), `spend after ${what}`).to.deep.equal(spent);
        }
        for (const point of pointsOf(round)) {
          load.resume(2);
          await crashAt(point, prune);
          await checkAfter(describePoint(point));
        }
        expect((await reader.audit.verify()).faults).to.deep.equal([]);
        load.resume(2);
        expect(await prune().ended).to.equal(0);
        await checkAfter('the last prune');
        expect((await trail()).filter(({ timestamp }) => timestamp < before)).to.deep.equal([]);
        load.resume();
      }
      await drill.stop();
      await drill.judge({ earlier });
    },
  );
}
