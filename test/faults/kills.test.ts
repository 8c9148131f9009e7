import { it } from 'node:test';
import { expect } from 'chai';
import { eventually, latch } from '../server/support/waiting.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { newDrill, PATIENCE } from './support/drill.js';

const TASKS_PER_ROUND = 40;

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(
    `keeps the books on ${name} while servers and workers are killed`,
    { skip, ...PATIENCE },
    async (test) => {
      const drill = await newDrill(test, await newLocation());
      const workers = [drill.work(), drill.work()];
      const servers = await Promise.all([drill.serve(), drill.serve()]);
      const random = chance('kills');
      const { record } = drill.provider;

      async function kill(
        which: (programs: { close(): unknown }[]) => { close(): unknown }[],
      ): Promise<void> {
        await Promise.all([...which(servers), ...which(workers)].map((program) => program.close()));
        while (workers.length < 2) workers.push(drill.work());
        servers.push(...(await Promise.all(Array.from({ length: 2 - servers.length }, () => drill.serve()))));
      }
      async function underWay(...kinds: string[]): Promise<void> {
        const seen = record.length;
        await drill.addTasks(servers[0].url, TASKS_PER_ROUND);
        const arrived = (kind: string) => record.slice(seen).some(({ plan }) => plan.startsWith(kind));
        await eventually(() => expect(kinds.filter(arrived)).to.deep.equal(kinds));
      }

      // A random kill can fall between two calls. So first everything is killed while the provider has some.
      const { until, open } = latch();
      drill.provider.freeze(until);
      const load = drill.loadOn(servers);
      await underWay('call', 'task');
      await kill((programs) => programs.splice(0));
      open();

      for (let round = 0; round < 2 * SCALE; round++) {
        await underWay('task');
        await load.more(1 + random.below(10));
        await kill((programs) => programs.splice(random.below(2), 1));
      }
      await load.more(10);
      await load.close();
      await drill.tasksEnd(servers[0].url);
      // One that is still starting could not yet answer a polite signal.
      await Promise.all(workers.map((worker) => worker.close()));
      await drill.stop();

      const { entries } = await drill.judge();
      const orphans = entries.filter(({ event_type }) => event_type === 'expiry');
      expect(orphans.map(({ plan }) => plan.slice(0, 4))).to.include.members(['call', 'task']);
    },
  );
}
