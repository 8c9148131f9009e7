import { readFileSync } from 'node:fs';
import type { TestContext } from 'node:test';
import { openParts } from '../../src/app/open.js';
import { callRequestSchema } from '../../src/engine/calls/request.js';
import { admitCall } from '../../src/engine/calls/admit.js';
import { settleCall } from '../../src/engine/calls/holds.js';
import { collect } from '../../src/engine/collect.js';
import { newId } from '../../src/engine/ids.js';
import type { Store } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing } from '../support/scratch.js';

const DAY = 86_400_000;
export const POLICY = {
  models: { m: { price: { input: 1, output: 1 } } },
  budgets: { all: { max_cost: 1000, when: true } },
};

/** An engine whose clock is `daysAgo` behind. */
export function openEngine(test: TestContext, store: string | Store) {
  const clock = { daysAgo: 0, now: () => Date.now() - clock.daysAgo * DAY };
  const { holdpoint, context } = openParts({ policy: { document: POLICY }, store, clock, env: {} });

  /** With no plan, it is a call as the gateway makes one that names none. */
  async function call(plan?: string) {
    const input = { plan: plan ?? newId('call'), model: 'm', input_tokens: 70, max_output_tokens: 30 };
    const request = { ...callRequestSchema.parse(input), alone: plan === undefined };
    const { hold } = succeeded(await admitCall(context(), request));
    await settleCall(context(), hold, { usage: { input_tokens: 7, output_tokens: 3 } });
    return request.plan;
  }

  /** Half of the calls name no plan, and the others share three. */
  async function addCalls(count: number, daysAgo: number) {
    clock.daysAgo = daysAgo;
    const plans = Array.from({ length: count }, (_, index) => (index % 2 ? undefined : `plan-${index % 3}`));
    const ids = await Promise.all(plans.map(call));
    clock.daysAgo = 0;
    return ids;
  }

  /** What pruning must not change. */
  const books = async () => ({
    spend: succeeded(await holdpoint.spend({ by: ['day', 'key', 'model', 'budget'] })),
    budgets: await collect(holdpoint.budgets.list()),
    spent: await Promise.all(
      [0, 1, 2].map(async (n) => succeeded(await holdpoint.plans.show(`plan-${n}`)).spent),
    ),
  });
  const entries = () => collect(holdpoint.audit.export());
  return { holdpoint: closing(test, holdpoint), context, call, addCalls, books, entries };
}

export const linesOf = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const hashesOf = (entries: readonly { hash: string }[]): string[] =>
  [...new Set(entries.map(({ hash }) => hash))].sort();
