// What the console does with more than fits on a page.
import { describe, test, type TestContext } from 'node:test';
import { expect } from 'chai';
import { createWorker } from '../../src/modules/tasks/worker.js';
import { succeeded } from '../../src/testing/expect.js';
import { FormBrowser } from '../server/support/form-browser.js';
import { newGateway } from '../server/support/gateway.js';

const namesUpTo = (count: number) => Array.from({ length: count }, (_, index) => `item-${index}`);
const NAMES = namesUpTo(45);

async function newConsole(t: TestContext, more = {}) {
  const policy = { labels: ['team'], guardrails: { required_confirmations: ['refund'] }, ...more };
  const { server, engine, key, parts } = await newGateway(t, policy);
  const browser = new FormBrowser(server.url);
  await browser.signIn(key);
  return {
    browser,
    engine,
    parts,
    async pay(plan: string, cost: number, labels = {}) {
      const { hold_id } = succeeded(
        await engine.calls.admit({ plan, model: 'atlas', labels, worst_case: cost }),
      );
      succeeded(await engine.calls.settle(hold_id, { cost }));
    },
    ask: (note: string) =>
      engine.checkTools({ plan: 'long', calls: [{ name: 'refund', arguments: { note } }] }),
    queue: async (ids: string[]) =>
      succeeded(await engine.tasks.add(ids.map((id) => ({ id, prompt: 'Sum up.', model: 'atlas' })))),
  };
}

describe('every list is paged, and leaves nothing out', () => {
  const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };
  const entries = NAMES.map((reason) => ({ ...entry, reason }));
  const budgets = Object.fromEntries(NAMES.map((name) => [name, { max_cost: 1, per: 'total' }]));
  const LISTS = [
    { path: '/', pages: 5, fill: ({ ask }) => Promise.all(NAMES.map(ask)) },
    { path: '/console/plans', fill: ({ pay }) => Promise.all(NAMES.map((name) => pay(name, 1))) },
    { path: '/console/budgets', policy: { budgets } },
    { path: '/console/tasks', fill: ({ queue }) => queue(NAMES) },
    { path: '/console/tasks?show=due', fill: ({ queue }) => queue(NAMES) },
    {
      path: '/console/plan?id=long',
      fill: ({ engine }) => engine.plans.load('long', { audit_trail: { entries } }),
    },
  ];
  for (const { path, pages = 3, fill, policy } of LISTS)
    test(path, async (t) => {
      const site = await newConsole(t, policy);
      const { browser } = site;
      await fill?.(site);
      await browser.open(path);
      const seen = [];
      for (let page = 1; page <= pages; page++) {
        seen.push(...browser.text.match(/item-\d+/g));
        if (page < pages) await browser.follow('Next page');
      }
      expect(browser.linkTo('Next page')).to.equal(undefined);
      expect(seen).to.have.members(NAMES);
    });
});

for (const order of ['activity', 'spend'])
  test(`a plan that moves up in the order of ${order} while the operator pages is not lost`, async (t) => {
    const { browser, pay, parts } = await newConsole(t);
    await pay('busy', 0.5);
    parts.clock.time += 60_000;
    await Promise.all(NAMES.map((name) => pay(name, 1)));
    await browser.open(`/console/plans?sort=${order}`);
    parts.clock.time += 60_000;
    await pay('busy', 2);
    await browser.follow('Next page');
    expect(browser.text).to.match(/Active since you turned the page.*busy/);
  });

test('an answer on a later page comes back to that page', async (t) => {
  const { browser, ask } = await newConsole(t);
  await Promise.all(namesUpTo(13).map(ask));
  await browser.open('/');
  expect(browser.text).to.include('Waiting for you (13)');
  await browser.follow('Next page');
  await browser.press('Deny');
  expect(browser.text).to.match(/was denied by olga.*First page/);
});

test('long arguments must be opened before they can be granted', async (t) => {
  const { browser, ask } = await newConsole(t);
  await ask(`${'word '.repeat(1000)}the catch`);
  await browser.open('/');
  expect(browser.text).not.to.include('Grant');
  await browser.follow('Read all of it to decide');
  expect(browser.text).to.match(/the catch.*Grant/);
});

test('the table of spend and its CSV name the teams that the chart has no colour for', async (t) => {
  const { browser, pay } = await newConsole(t);
  for (const team of ['claims', 'sales']) await pay(team, 2, { team });
  for (const team of namesUpTo(9)) await pay(team, 0.1, { team });
  await browser.open('/console/spend?by=team');
  expect(browser.text).to.match(/6 others.*item-8/);
  await browser.follow('Download CSV');
  expect(browser.page.text).to.match(/item-8,1,0\.10,0\.00\n$/);
});

describe('among 45 queued tasks and one that has failed', () => {
  async function withTasks(t: TestContext) {
    const { browser, queue, parts } = await newConsole(t);
    await queue(['broken']);
    const run = () => Promise.reject(new Error('The file is missing.'));
    await createWorker(() => ({ ...parts, caller: { name: 'worker' } }), { run, max_attempts: 1 }).runDue();
    await queue(NAMES);
    await browser.open('/console/tasks');
    return browser;
  }

  test('the failed one is a click away, and can be retried', async (t) => {
    const browser = await withTasks(t);
    expect(browser.text).to.match(/All \(46\).*Queued \(45\)/);
    await browser.follow('Failed (1)');
    expect(browser.parts.cards).to.deep.equal(['broken']);
    await browser.press('Retry');
    expect(browser.text).to.match(/The task broken is queued.*Failed \(0\)/);
  });

  test('part of an id finds its task', async (t) => {
    const browser = await withTasks(t);
    await browser.open('/console/tasks?q=m-44');
    expect(browser.parts.cards).to.deep.equal(['item-44']);
  });
});
