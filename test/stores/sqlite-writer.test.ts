// A busy process decides without the file's lock, and a thread commits. These keep it busy enough for that.
import { rejects } from 'node:assert/strict';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { it, type TestContext } from 'node:test';
import type { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { expect } from 'chai';
import { eachLink } from '../../src/engine/store.js';
import { openStore, type Store } from '../../src/index.js';
import { fileAt } from '../../src/stores/sqlite/connect.js';
import { Writer } from '../../src/stores/sqlite/writer.js';
import { eventually } from '../server/support/waiting.js';
import { startChild } from '../support/child.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { count } from './counting.js';

const GROUP = 16;
const newPath = () => join(scratchFolder(), 'state.db');
const burst = (store: Store) => Promise.all(Array.from({ length: GROUP }, () => count(store, 'p')));
const stepsIn = async (store: Store) => (await store.get('plan', 'p')).counters.steps;

/** A store whose thread has committed. `answers` goes on collecting what the thread says. */
async function busyStore(test: TestContext) {
  const [path, answers] = [newPath(), [] as boolean[]];
  const store = closing(test, await openStore(path));
  let thread: Worker;
  process.once('worker', (started) => (thread = started.on('message', (answer) => answers.push(answer))));
  const untilThreadCommits = async () => {
    do await burst(store);
    while (answers.length < 2 || !answers.at(-1));
    answers.length = 0;
  };
  await untilThreadCommits();
  return { path, store, answers, thread, untilThreadCommits };
}

it('decides again when another connection has written since the last commit', async (test) => {
  const { path, store, answers } = await busyStore(test);
  const [others] = await count(closing(test, await openStore(path)), 'p');
  expect((await burst(store)).flat()).to.deep.equal(Array.from({ length: GROUP }, (_, n) => others + n + 1));
  expect(answers).to.deep.equal([false, true]);
});

it('gives no stale answer to a decision that only reads', async (test) => {
  const { path, store } = await busyStore(test);
  const [others] = await count(closing(test, await openStore(path)), 'p');
  const read = () => store.transact([], (transaction) => transaction.get('plan', 'p').counters.steps);
  expect(await Promise.all(Array.from({ length: GROUP }, read))).to.deep.equal(Array(GROUP).fill(others));
});

it('loses no update, and starves nobody, while two busy connections share a record', async (test) => {
  const { path, store, answers } = await busyStore(test);
  const [other, before, rounds] = [closing(test, await openStore(path)), await stepsIn(store), 60];
  const work = async (each: Store) => {
    for (let round = 0; round < rounds; round++) await burst(each);
  };
  await Promise.all([work(store), work(other)]);
  expect(answers).to.include(false);
  expect(await stepsIn(other)).to.equal(before + 2 * rounds * GROUP);
  let seq = 0;
  for await (const link of eachLink(store, 'p')) expect(link.seq).to.equal(++seq);
  expect(seq).to.equal(before + 2 * rounds * GROUP);
});

it('keeps nothing of a group that the thread could not write, and names the fault', async (test) => {
  const { path, store, untilThreadCommits } = await busyStore(test);
  const database = closing(test, new Database(path));
  database.exec(
    `CREATE TRIGGER fault BEFORE INSERT ON audit WHEN new.plan = 'q' BEGIN SELECT RAISE(ABORT, 'injected'); END`,
  );
  await untilThreadCommits();
  const before = await stepsIn(store);
  await rejects(Promise.all([burst(store), count(store, 'q')]), {
    code: 'store_unavailable',
    message: /injected/,
  });
  expect((await burst(store))[0]).to.deep.equal([before + 1]);
});

it('goes on without the thread once that has ended', async (test) => {
  const { store, thread } = await busyStore(test);
  const before = await stepsIn(store);
  await thread.terminate();
  expect((await burst(store)).at(-1)).to.deep.equal([before + GROUP]);
});

it('says that a write may have been kept when the thread ends before it answers', async () => {
  const path = newPath();
  await (await openStore(path)).close();
  const started = once(process, 'worker');
  const writer = new Writer(fileAt(path));
  const [thread] = await started;
  await eventually(() => expect(writer.isReady).to.equal(true));
  thread.postMessage(null);
  await rejects(writer.commitIfAlone({ rows: [], links: [] }), {
    code: 'store_unavailable',
    message: /All of it or none of it was kept/,
  });
});

it('does not write to another file that has taken the place of the open one', async () => {
  const [path, other] = [newPath(), newPath()];
  for (const each of [path, other]) await (await openStore(each)).close();
  const file = fileAt(path);
  renameSync(other, path);
  const writer = new Writer(file);
  await writer.close();
  expect(writer.isReady).to.equal(false);
});

// It prints how many calls were acknowledged, from the thread's first commit on.
const ADMIT_FOR_EVER = `
  const engine = holdpoint.openHoldpoint({ policy: { document: { routing: { default_model: 'm' } } }, store: input.store });
  let [commits, admitted] = [0, 0];
  process.on('worker', (thread) => thread.on('message', (committed) => (commits += committed)));
  const admit = () => engine.calls.admit({ plan: input.plan, model: 'm', worst_case: 1 });
  for (;;) {
    admitted += (await Promise.all(Array.from({ length: 16 }, admit))).filter(({ ok }) => ok).length;
    if (commits > 1) console.log(admitted);
    if (commits > 1 && input.leave) break;
  }`;

it('has every acknowledged write when the built package is killed while its thread commits', async (test) => {
  const path = newPath();
  const store = closing(test, await openStore(path));
  for (const delay of [3, 11, 29]) {
    const caller = startChild(ADMIT_FOR_EVER, { store: path, plan: `p${delay}` });
    await caller.firstLine;
    setTimeout(() => caller.child.kill('SIGKILL'), delay);
    const acknowledged = Number((await caller.ended).lines.at(-1));
    const { counters, trail, held } = await store.get('plan', `p${delay}`);
    expect(counters.steps).to.be.at.least(acknowledged).and.above(0);
    expect([trail.length, Number(held)]).to.deep.equal([counters.steps, counters.steps]);
  }
});

it('lets a program end that never closes its store', async () => {
  const caller = startChild(ADMIT_FOR_EVER, { store: newPath(), plan: 'p', leave: true });
  expect((await caller.ended).status).to.equal(0);
});
