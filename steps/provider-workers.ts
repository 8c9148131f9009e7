import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { settleHold } from '../src/engine/calls/admit.js';
import { claimTasks, finishTask, nextLines, renewLease, wakeDueTasks } from '../src/modules/tasks/claims.js';
import { lineFor } from '../src/modules/tasks/domain/queue.js';
import { resultOf } from '../src/testing/actions.js';
import { succeeded } from '../src/testing/expect.js';
import { DRY_RUN } from '../src/testing/steps/tasks.js';
import { contextOf } from './engine.js';
import { scenarioOf } from './world.js';

// One move of a worker at a time, for what happens between the moves. It sends its tasks to their providers.

const TERMS = {
  lease_seconds: 120,
  max_attempts: 20,
  calls_provider: true,
  estimate: () => ({ needs: {}, input_tokens: 0 }),
};

async function take(world, busy: boolean) {
  await wakeDueTasks(contextOf(world));
  const { claims } = await claimTasks(contextOf(world), { ...TERMS, busy }, 10);
  world.taken = claims;
  world.everTaken = [...(world.everTaken ?? []), ...claims];
}

const firstClaimOf = (world, id: string) => world.everTaken.find(({ task }) => task.id === id);

When(/^(an idle|a busy) worker takes all that it can$/, function (state) {
  return take(this, state === 'a busy');
});

Then('it has taken {string}', function (ids) {
  expect(this.taken.map(({ task }) => task.id).join(', ')).to.equal(ids);
});

Then('it has taken nothing', function () {
  expect(this.taken).to.deep.equal([]);
});

Then(/^the first worker on "([^"]+)" (can|cannot) renew its lease$/, async function (id, verdict) {
  expect(await renewLease(contextOf(this), firstClaimOf(this, id))).to.equal(verdict === 'can');
});

Given('the first worker on {string} is interrupted', function (id) {
  return finishTask(contextOf(this), firstClaimOf(this, id), { kind: 'interrupted' });
});

Given(
  'the provider tells the worker on {string} to try again in {holdpoint-duration}',
  function (id, seconds) {
    const error = { code: 'provider_unavailable', message: 'It is busy.' };
    const end = { kind: 'transient', error, after_milliseconds: seconds * 1000 } as const;
    return finishTask(contextOf(this), firstClaimOf(this, id), end);
  },
);

When('the first worker on {string} gets its answer from {string}', function (id, model) {
  return finishTask(contextOf(this), firstClaimOf(this, id), { kind: 'completed', result: 'Done.', model });
});

Given('{int} further tasks depend on {string}', async function (length, id) {
  const tasks = Array.from({ length }, () => ({ prompt: 'Go on.', depends_on: [id] }));
  succeeded(await scenarioOf(this).driver.tasks.add(tasks));
});

Then('the task {string} is among those that it has taken', function (id) {
  expect(this.taken.map(({ task }) => task.id)).to.include(id);
});

Then('nothing says what the tasks could cost in all', function () {
  expect(resultOf(scenarioOf(this), DRY_RUN).worst_case).to.equal(null);
});

Given('the call of the first worker on {string} costs {holdpoint-money}', async function (id, cost) {
  succeeded(await settleHold(contextOf(this), firstClaimOf(this, id).admitted.hold.id, { cost }));
});

When('a worker looks at the tasks that wait for money', async function () {
  for (const line of await nextLines(contextOf(this), undefined))
    await claimTasks(contextOf(this), TERMS, 10, lineFor(line));
});
