import { it } from 'node:test';
import { chance, SCALE } from './support/chance.js';
import { WITHOUT_CLUSTER, withOwnCluster } from './support/cluster.js';
import { newDrill, PATIENCE } from './support/drill.js';

it('keeps the books while PostgreSQL restarts and crashes', { skip: WITHOUT_CLUSTER, ...PATIENCE }, (test) =>
  withOwnCluster(async (cluster) => {
    const drill = await newDrill(test, cluster.location);
    drill.work();
    const server = await drill.serve();
    await drill.addTasks(server.url, 1);
    await drill.tasksEnd(server.url);
    const load = drill.loadOn([server]);
    const random = chance('restarts');

    for (let round = 0; round < 2 * SCALE; round++) {
      await drill.addTasks(server.url, 30);
      await load.more(1 + random.below(20));
      await cluster.stop(round % 2 === 0 ? 'immediate' : 'fast');
      await load.more(1, 'store_unavailable');
      await cluster.start();
      await load.more(10);
    }
    await load.close();
    await drill.tasksEnd(server.url);
    await drill.stop();
    await drill.judge();
  }),
);
