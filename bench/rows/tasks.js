import { strictEqual } from 'node:assert';
import { Logger, makeWorkerUtils, runOnce } from 'graphile-worker';
import { openHoldpoint } from '../../dist/index.js';
import { compare, figure, secondsFor } from '../parts/compare.js';
import { policyAt, storesWith } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const TASKS = sized(5000);
const CONCURRENCY = 64;

const holdpointOn =
  (newStore, count = TASKS) =>
  async () => {
    const engine = openHoldpoint({ policy: { document: policyAt(1) }, store: await newStore() });
    await engine.tasks.add(Array.from({ length: count }, () => ({ prompt: 'Do nothing.' })));
    const worker = engine.worker({ concurrency: CONCURRENCY, run: () => null });
    const seconds = await secondsFor(async () =>
      strictEqual((await worker.run({ drain: true })).completed, count),
    );
    await engine.close();
    return count / seconds;
  };

const graphileOn = (connectionString) => async () => {
  const options = {
    connectionString,
    logger: new Logger(() => () => undefined),
    maxPoolSize: 20,
    noHandleSignals: true,
  };
  const queue = await makeWorkerUtils(options);
  await queue.migrate();
  await queue.addJobs(
    Array.from({ length: TASKS }, () => ({ identifier: 'nothing', payload: { prompt: 'Do nothing.' } })),
  );
  await queue.withPgClient((client) => client.query('VACUUM ANALYZE graphile_worker._private_jobs'));
  let done = 0;
  const seconds = await secondsFor(() =>
    runOnce({ ...options, concurrency: CONCURRENCY, taskList: { nothing: () => void done++ } }),
  );
  strictEqual(done, TASKS);
  await queue.release();
  return TASKS / seconds;
};

export async function measure({ postgres }) {
  const { SQLite, PostgreSQL } = storesWith(postgres);
  const contenders = {
    'Holdpoint on SQLite': holdpointOn(SQLite),
    'Holdpoint on SQLite, 10× tasks': holdpointOn(SQLite, 10 * TASKS),
    ...(postgres && {
      'Holdpoint on PostgreSQL': holdpointOn(PostgreSQL),
      'graphile-worker': graphileOn(postgres),
    }),
  };
  const rates = await compare(
    `Draining ${counted(TASKS)} tasks that do nothing, ${CONCURRENCY} at once`,
    'tasks a second',
    contenders,
  );
  if (!postgres) return console.error('graphile-worker was left out, as PostgreSQL is not installed.');
  figure('times graphile-worker, on SQLite', rates['Holdpoint on SQLite'] / rates['graphile-worker']);
  figure('times graphile-worker, on PostgreSQL', rates['Holdpoint on PostgreSQL'] / rates['graphile-worker']);
}
