// Does a claim slow down as the queue grows? Usage: node bench/claims.js [POSTGRES_URL]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openHoldpoint } from '../dist/index.js';
import { openStore } from '../dist/stores/open.js';

const ROUNDS = 50;
const CLAIMS_IN_ROUND = 10;
const BATCH = 5000;

const folder = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
const policy = { document: { routing: { default_model: 'm' } } };

/** A SQLite file, or a new schema in the scratch database that was named. */
async function newLocation(name) {
  if (!process.argv[2]) return join(folder, `${name}.db`);
  const { default: pg } = await import('pg');
  const client = new pg.Client(process.argv[2]);
  await client.connect();
  await client.query(`CREATE SCHEMA bench_${name}`).finally(() => client.end());
  const url = new URL(process.argv[2]);
  url.searchParams.set('options', `--search_path=bench_${name}`);
  return url.href;
}

async function add(engine, count) {
  const added = await engine.tasks.add(Array.from({ length: count }, () => ({ prompt: 'Work.' })));
  if (!added.ok) throw new Error(added.error.message);
  return added.value;
}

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
  times.length = 0;
  return { name: `${finished} finished, ${waiting} waiting`, engine, times };
}

const queues = [
  await queueWith(await newLocation('small'), { finished: 0, waiting: 100 }),
  await queueWith(await newLocation('large'), { finished: 1_000_000, waiting: 100_000 }),
];
for (let round = 0; round < ROUNDS; round++) {
  for (const { engine } of queues) {
    await work(engine, CLAIMS_IN_ROUND);
    await add(engine, CLAIMS_IN_ROUND);
  }
}
for (const { name, engine, times } of queues) {
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(3);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length} claims`);
  await engine.close();
}
rmSync(folder, { recursive: true });
