import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { all, openSite, readEverything } from '../../scripts/store-fixture/site.js';
import { KINDS } from '../../src/engine/indexes.js';
import { tryLease } from '../../src/modules/media/lease.js';
import { MIGRATIONS } from '../../src/stores/migrations/index.js';
import { copyOfFixture, STORE_FIXTURES as FIXTURES } from '../support/fixtures.js';
import { WITHOUT_POSTGRES } from '../support/postgres.js';

const read = (format: string, file: string): string => readFileSync(join(FIXTURES, format, file), 'utf8');

/** A later version may show more than the one that wrote the fixture, so keys that are new are left out. */
function asKnownTo(expected, actual) {
  if (typeof expected !== 'object' || typeof actual !== 'object' || !expected || !actual) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => asKnownTo(expected[index], item));
  return Object.fromEntries(Object.keys(expected).map((key) => [key, asKnownTo(expected[key], actual[key])]));
}

/** The tests run in order on one copy: first what it holds, then the work that was left in it. */
function itCarriesOn(format: string, kind: 'sqlite' | 'postgres'): void {
  const { handles, reads, ...setting } = JSON.parse(read(format, 'expected.json'));
  const { session_id } = handles;
  // Format 2 has charges in their place.
  delete reads.records.hourly_spend;
  // A plan with no guardrails of its own is now shown with the policy's.
  for (const plan of reads.plans) plan.guardrails ??= { ...setting.policy.guardrails, max_cost: '5.00' };
  let site, holdpoint;
  before(async () => ({ holdpoint } = site = await openSite(await copyOfFixture(format, kind), setting)));
  after(() => site?.close());

  it('reads as it did when it was written', async () => {
    assert.deepEqual(asKnownTo(reads, await readEverything(site, session_id)), reads);
  });

  it('lets a plan that was given no guardrails follow a change of the policy', async () => {
    const policy = { ...setting.policy, guardrails: { max_steps: 77 } };
    const changed = await openSite(await copyOfFixture(format, kind), { ...setting, policy });
    try {
      const loaded = reads.audit.filter(
        (entry) => entry.event_type === 'metadata_load' && entry.context.guardrails,
      );
      const plans = await all(changed.holdpoint.plans.list());
      assert.deepEqual(
        plans.filter(({ guardrails }) => guardrails.max_steps !== 77).map(({ id }) => id),
        [...new Set(loaded.map(({ plan }) => plan))].sort(),
      );
    } finally {
      await changed.close();
    }
  });

  it('has a charge for each call that ended', async () => {
    const ended = reads.audit.filter(({ event_type }) => event_type === 'settlement');
    // A day's total stands for calls whose entries were pruned.
    const charges = (await site.store.list('charge', { limit: 99 })).filter(({ calls }) => !calls);
    assert.ok(ended.length > 0);
    assert.deepEqual(
      charges.map(({ id, plan, key, cost }) => [id, plan, key, cost]),
      ended.map(({ plan, context }) => [context.hold_id, plan, context.actor, context.cost]),
    );
  });

  it('counts the open hold against its budget, and then settles it up to the parent', async () => {
    const another = () => holdpoint.calls.admit({ plan: 'other', budget: 'support', worst_case: '0.6' });
    assert.equal((await another()).error?.code, 'budget_held');
    await holdpoint.calls.settle(handles.hold_id, { cost: '0.1' });
    const { spent, held } = (await holdpoint.plans.show('parent')).value;
    assert.deepEqual([Number(spent), Number(held)], [0.35, 0]);
    assert.equal((await another()).ok, true);
  });

  it('keeps the stopped plan stopped, and the revoked key out', async () => {
    const { error } = await holdpoint.calls.admit({ plan: 'stopped', worst_case: '0.01' });
    assert.equal(error?.code, 'plan_stopped');
    assert.equal((await site.chat(handles.revoked, handles.request)).status, 401);
  });

  it("lets the operator's sign-in see the pending approval", async () => {
    const page = await fetch(site.url, { headers: { cookie: handles.cookie } });
    assert.match(await page.text(), /issue_refund/);
  });

  it('delivers the withheld reply once it is approved, with no second call', async () => {
    const ask = async () => (await site.chat(handles.agent, handles.request)).json();
    assert.equal((await ask()).error.approval_id, handles.approval_id);
    await holdpoint.approvals.grant(handles.approval_id);
    assert.match((await ask()).choices[0].message.tool_calls[0].function.arguments, /Zürich ✓/);
    assert.equal(site.provider.requests.length, 0);
  });

  it('applies the pending pick at the next turn', async () => {
    await holdpoint.sessions.endTurn({ session_id });
    assert.equal((await holdpoint.sessions.startTurn({ session_id })).value.model, 'sage');
  });

  it('knows the queued task by its idempotency key, and runs it and its dependant', async () => {
    const { id, ...again } = handles.queued;
    assert.equal((await holdpoint.tasks.add([again])).value[0].id, id);
    // Unlike draining, this cannot wait for ever on a task that was lost from its index.
    for (let round = 0; round < 2; round++) await holdpoint.worker().runDue();
    const completed = await all(holdpoint.tasks.list({ status: 'completed' }));
    assert.deepEqual(
      completed.map((task) => task.id),
      ['finished', 'queued', 'waiting'],
    );
  });

  it('honours the lease on a recording', async () => {
    assert.equal(await tryLease(site, handles.leased, 30), undefined);
  });

  it('has chains that still verify after that work', async () => {
    const { ok, entries, faults } = await holdpoint.audit.verify(reads.heads);
    assert.ok(ok, JSON.stringify(faults));
    assert.ok(entries > reads.audit.length);
  });
}

it('has a fixture of every format; "npm run store-fixture" writes the current one', () => {
  const formats = MIGRATIONS.map((_, index) => `format-${index + 1}`);
  assert.deepEqual(readdirSync(FIXTURES).sort(), formats.toSorted());
  const { records } = JSON.parse(read(formats.at(-1), 'expected.json')).reads;
  const missing = KINDS.filter((kind) => !records[kind]);
  assert.deepEqual(missing, [], 'The newest fixture lacks a kind of record.');
});

for (const format of readdirSync(FIXTURES)) {
  describe(`${format} on SQLite`, () => itCarriesOn(format, 'sqlite'));
  describe(`${format} on PostgreSQL`, { skip: WITHOUT_POSTGRES }, () => itCarriesOn(format, 'postgres'));
}
