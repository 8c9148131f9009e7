import { describe, it } from 'node:test';
import { expect } from 'chai';
import { newLocation } from '../support/stores.js';
import { GATED, queueOf } from './queue.js';

describe('stopping a worker', { timeout: 120_000 }, () => {
  it('finishes the running tasks on SIGTERM, and takes no more', async (test) => {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a', 'b', 'c']);
    const worker = queue.startWorker('--concurrency', '2', '--exec', GATED);
    await queue.started(2);

    worker.child.kill('SIGTERM');
    queue.openGate();

    expect(await worker.ended).to.equal(0);
    const tasks = await Promise.all(['a', 'b', 'c'].map(queue.show));
    expect(tasks.map(({ status }) => status)).to.deep.equal(['completed', 'completed', 'queued']);
  });

  it('puts the running task back on a second signal, with no attempt counted', async (test) => {
    const queue = await queueOf(test, await newLocation('sqlite'), ['a']);
    const worker = queue.startWorker('--exec', GATED);
    await queue.started(1);

    // Two of one kind can arrive as one.
    worker.child.kill('SIGTERM');
    worker.child.kill('SIGINT');
    await worker.ended;

    expect(await queue.show('a')).to.include({ status: 'queued', attempts: 0 });
  });
});
