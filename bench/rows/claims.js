// Does a claim slow down as the queue grows?
import { openHoldpoint } from '../../dist/index.js';
import { openStore } from '../../dist/stores/open.js';
import { compare, median } from '../parts/compare.js';
import { storesWith, succeeded } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const CLAIMS_A_ROUND = 10;
const BATCH = sized(5000);
const QUEUES = [
  { finished: 0, waiting: 100 },
  { finished: sized(1_000_000), waiting: sized(100_000, 100) },
];
const policy = { document: { routing: { default_model: 'm' } } };

const add = async (engine, length) =>
  succeeded(await engine.tasks.add(Array.from({ length }, () => ({ prompt: 'Work.' }))));

/** Runs tasks one at a time until `count` have started. */
async function work(engine, count) {
  const worker = engine.worker({ concurrency: 1, run: () => (--count === 0 && worker.stop(), 'done') });
  await worker.runDue();
}

async function queueWith(location, { finished, waiting }) {
  const store = await openStore(location);
  const times = [];
  async function claim(query, decide) {
    const start = performance.now();
    const result = await store.claim(query, decide);
    if (result.outcome.claims?.length > 0) times.push(performance.now() - start);
    return result;
  }
  const engine = openHoldpoint({ policy, store: { ...store, claim } });

  const [{ id }] = await add(engine, 1);
  await work(engine, 1);
  const done = await store.get('task', id);
  for (let first = 0; first < finished; first += BATCH) {
    const copies = Array.from({ length: BATCH }, (_, index) => ({ ...done, id: `done-${first + index}` }));
    await store.transact(
      copies.map((copy) => ({ kind: 'task', id: copy.id })),
      (transaction) => copies.forEach((copy) => transaction.put('task', copy)),
    );
  }
  for (let left = waiting; left > 0; left -= BATCH) await add(engine, Math.min(left, BATCH));

  async function timeOfClaim() {
    times.length = 0;
    await work(engine, CLAIMS_A_ROUND);
    await add(engine, CLAIMS_A_ROUND);
    return median(times);
  }
  return { name: `${counted(finished)} finished, ${counted(waiting)} waiting`, engine, timeOfClaim };
}

export async function measure({ postgres }) {
  for (const [kind, newStore] of Object.entries(storesWith(postgres))) {
    const queues = [];
    for (const queue of QUEUES) queues.push(await queueWith(await newStore(), queue));
    const contenders = Object.fromEntries(queues.map(({ name, timeOfClaim }) => [name, timeOfClaim]));
    await compare(`Claiming a task on ${kind}`, 'ms', contenders, 50);
    for (const { engine } of queues) await engine.close();
  }
}
