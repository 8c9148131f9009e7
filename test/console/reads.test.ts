import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { periodOf } from '../../src/core/budgets/period.js';
import { periodsUpTo } from '../../src/server/console/reads/budgets.js';
import { largestFirst, PagePicker, visitAll } from '../../src/server/console/reads/scan.js';

it('pages through amounts that come in any order, the largest first and each once', () => {
  const amounts = fc.uniqueArray(fc.bigInt({ min: 0n, max: 10n ** 48n }), { maxLength: 40 });
  const property = fc.property(amounts, fc.integer({ min: 1, max: 7 }), (all, limit) => {
    const seen: bigint[] = [];
    for (let after = ''; after !== undefined;) {
      const picker = new PagePicker<bigint>({ after, limit });
      for (const amount of all) picker.offer(largestFirst(amount), amount);
      const { items, next, total } = picker.page();
      expect([total, items.length]).to.deep.equal([all.length, Math.min(limit, all.length - seen.length)]);
      seen.push(...items);
      after = next;
    }
    expect(seen).to.deep.equal(all.toSorted((a, b) => Number(b - a)));
  });
  fc.assert(property, { seed: 1 });
});

it("finds a budget's earlier periods whole, also across a change of the clocks", () => {
  const budgets = fc.record({
    per: fc.constantFrom('minute', 'hour', 'day', 'week', 'month'),
    time_zone: fc.constantFrom('UTC', 'Europe/Berlin', 'Asia/Kathmandu', 'America/Santiago'),
  });
  const moments = fc.noBias(fc.integer({ min: Date.UTC(2026, 2, 27), max: Date.UTC(2026, 3, 10) }));
  const property = fc.property(budgets, moments, fc.constantFrom(1, 7), (budget, at, count) => {
    const periods = periodsUpTo(budget, at, count);
    expect(periods).to.have.length(count);
    expect(at).to.be.within(periods[0].from, periods[0].to - 1);
    for (const [index, { name, from, to }] of periods.entries()) {
      expect(periodOf(budget, from)).to.deep.equal({ name, ends_at: to });
      expect(periodOf(budget, from - 1).ends_at).to.equal(from);
      if (index > 0) expect(to).to.equal(periods[index - 1].from);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('lets other work in while it reads a long list', async () => {
  async function* items() {
    yield* Array.from({ length: 2000 });
  }
  let [seen, seenByThen] = [0, Infinity];
  setImmediate(() => (seenByThen = seen));
  await visitAll(items(), () => seen++);
  expect(seenByThen).to.be.below(500);
  expect(seen).to.equal(2000);
});
