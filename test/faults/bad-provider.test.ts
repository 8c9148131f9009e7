import { it } from 'node:test';
import { expect } from 'chai';
import { eventually } from '../server/support/waiting.js';
import { newLocation } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { newDrill, PATIENCE } from './support/drill.js';
import { MISCONDUCT } from './support/provider.js';

it(
  'keeps the books when the provider hangs, resets, or sends garbage or absurd usage',
  PATIENCE,
  async (test) => {
    const met = new Set<string>();
    function conductFor(plan: string) {
      const random = chance(`conduct for ${plan}`);
      // A task's second attempt is answered, so that the queue drains.
      const behaves = met.has(plan) || random.below(2) === 0;
      met.add(plan);
      return behaves ? 'answers' : random.pick(MISCONDUCT);
    }
    const drill = await newDrill(test, await newLocation('sqlite'), { conductFor, timeout_seconds: 0.5 });
    drill.work();
    const server = await drill.serve();
    const load = drill.loadOn([server]);
    const { record } = drill.provider;

    for (let round = 0; round < SCALE; round++) {
      await drill.addTasks(server.url, 12);
      await load.more(40);
    }
    await eventually(() => expect(record.map(({ conduct }) => conduct)).to.include.members(MISCONDUCT));
    await load.close();
    await drill.tasksEnd(server.url);
    await drill.stop();

    const { entries } = await drill.judge();
    expect(entries.filter(({ context }) => context.estimated).length, 'estimates').to.be.above(0);
    expect([...load.outcomes.keys()], 'every caller gets an answer').not.to.include('connection_lost');
  },
);
