import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { latch } from '../server/support/waiting.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { GATED, queueOf } from './queue.js';

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`leases in real time on ${name}`, { skip, timeout: 120_000 }, () => {
    it('keeps one owner for a 3-second task under a 1-second lease', async (test) => {
      const { engine, options, show } = await queueOf(test, await newLocation(), ['long']);
      let runs = 0;
      const run = ({ attempt }) => (runs++, sleep(3000, attempt));

      await Promise.all(
        [engine, closing(test, openHoldpoint(options))].map((each) =>
          each.worker({ run, lease_seconds: 1 }).run({ drain: true }),
        ),
      );

      expect(runs).to.equal(1);
      expect(await show('long')).to.include({ status: 'completed', attempts: 1, result: 1 });
    });

    it("takes a killed worker's task again, and counts the attempt", async (test) => {
      const queue = await queueOf(test, await newLocation(), ['a']);
      const victim = queue.startWorker('--lease', '1', '--exec', GATED);
      await queue.started(1);
      victim.child.kill('SIGKILL');
      await victim.ended;
      queue.openGate();

      await queue.engine.worker({ run: () => 'rescued' }).run({ drain: true });

      expect(await queue.show('a')).to.include({ status: 'completed', attempts: 2, result: 'rescued' });
    });

    it('refuses the result of a worker that was frozen past its lease', async (test) => {
      const queue = await queueOf(test, await newLocation(), ['a']);
      const thawed = latch();
      const taken = latch();
      // Its clock stands still, so its heartbeats never move the lease on.
      const then = Date.now();
      const frozen = closing(test, openHoldpoint({ ...queue.options, clock: { now: () => then } }));
      const run = () => (taken.open(), thawed.until.then(() => 'stale'));
      const tally = frozen.worker({ run, lease_seconds: 0.5, concurrency: 1 }).runDue();
      await taken.until;

      const rescue = async () => (thawed.open(), await tally, 'fresh');
      await queue.engine.worker({ run: rescue }).run({ drain: true });

      expect(await tally).to.deep.equal({ completed: 0, failed: 0 });
      expect(await queue.show('a')).to.include({ attempts: 2, result: 'fresh' });
    });

    it('aborts the runner of a task that is cancelled', async (test) => {
      const { engine, show } = await queueOf(test, await newLocation(), ['a']);
      const aborted = latch();
      async function run({ id }, { signal }) {
        signal.addEventListener('abort', aborted.open);
        await engine.tasks.cancel(id);
        return aborted.until.then(() => 'late');
      }

      await Promise.all([engine.worker({ run, lease_seconds: 0.6 }).run({ drain: true }), aborted.until]);

      expect(await show('a')).to.include({ status: 'cancelled', result: null });
    });
  });
}
