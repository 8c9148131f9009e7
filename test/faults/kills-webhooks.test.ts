import { it } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { eventually } from '../server/support/waiting.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { LIMITS, newDrill, PATIENCE } from './support/drill.js';
import { sendChat, sendRpc } from './support/load.js';
import { PAST_A_HOLD_MILLISECONDS, startPair } from './support/pair.js';
import { type Delivery, startReceiver } from './support/receiver.js';

const PLANS_PER_ROUND = 10;
const RECEIVERS = ['FIRST_URL', 'SECOND_URL'];
const PERCENTS = Array.from({ length: 19 }, (_, index) => 5 * (index + 1));

const policy = {
  tools: { rules: [{ name: 'payments', tool: 'pay', decision: 'ask' }] },
  budgets: { shared: { max_cost: LIMITS.budgets.shared, per: 'total', alert_at_percent: PERCENTS } },
  notify: RECEIVERS.map((url_env) => ({ url_env, console_url: 'https://holdpoint.example' })),
};

function eventOf({ body }: Delivery): string {
  const { type, data } = JSON.parse(body);
  return `${type} ${data.id ?? data.plan ?? data.percent}`;
}

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(
    `loses no webhook on ${name} while the servers that queue and send them are killed`,
    { skip, ...PATIENCE },
    async (test) => {
      const store = await newLocation();
      const drill = await newDrill(test, store, { policy });
      const [random, luck] = [chance('webhooks'), chance('receiver')];
      const tried = new Set<string>();
      let isHanging = true;
      // A quarter of the first attempts that are answered fail.
      const receiver = closing(
        test,
        await startReceiver((id) => {
          if (isHanging) return 'hangs';
          const isFirst = !tried.has(id);
          tried.add(id);
          return isFirst && luck.below(4) === 0 ? 'fails' : 'takes';
        }),
      );
      const addresses = RECEIVERS.map((variable) => [variable, `${receiver.url}/${variable}`]);
      const pair = await startPair(test, drill, Object.fromEntries(addresses));
      // With no policy, as `holdpoint approval deny` has none, so that a server must address its messages.
      const operator = closing(test, openHoldpoint({ policy: null, store, clock: pair }));
      const outbox = () => collect(operator.webhooks.list());

      const ask = (method: string, params: object) =>
        pair.insist(random.below(2), (url) => sendRpc(url, drill.keys.free, method, params));
      async function causeEvents(plan: string, index: number): Promise<void> {
        expect(await ask('tool.check', { plan, calls: [{ name: 'pay' }] })).to.equal('confirmation_required');
        const [{ id }] = await collect(operator.approvals.list({ plan, status: 'pending' }));
        if (index % 2 === 0) succeeded(await operator.approvals.deny(id));
        else expect(await ask('approval.grant', { id })).to.equal('answered');
        if (index < 2) await pair.insist(index, (url) => sendChat(url, drill.keys.budgeted, plan, false));
        expect(await ask('plan.stop', { id: plan })).to.equal('answered');
      }
      async function nextAttempts(count: number): Promise<void> {
        const wanted = receiver.record.length + count;
        await eventually(() => expect(receiver.record.length, 'attempts').to.be.at.least(wanted));
      }
      /** Moves the clock past leases and pauses, but never while a message is due: that would use up its week. */
      const drain = () =>
        eventually(async () => {
          const left = await outbox();
          const next = Math.min(...left.map(({ next_attempt_at }) => Date.parse(next_attempt_at)));
          const wait = next - pair.now();
          if (left.length > 0 && wait > 0) pair.skip(wait);
          expect(left.slice(0, 3), 'the outbox').to.deep.equal([]);
        });

      for (let round = 0; round < SCALE; round++) {
        isHanging = true;
        const causes = Array.from({ length: PLANS_PER_ROUND }, (_, index) =>
          causeEvents(`plan-${round}-${index}`, index),
        );
        const [caused, hanging] = [Promise.all(causes), nextAttempts(1)];
        // The first kill falls among the decisions, the second on attempts that hang, and the third among deliveries.
        await Promise.race([caused, random.pick(causes)]);
        await pair.kill(random.below(2));
        await Promise.all([caused, hanging]);
        const killed = pair.kill(0, 1);
        isHanging = false;
        pair.skip(PAST_A_HOLD_MILLISECONDS);
        await Promise.all([killed, nextAttempts(1 + random.below(8))]);
        await pair.kill(random.below(2));
        // Listing the plans charges the holds of the dead, which may fire alerts.
        await ask('plan.list', { limit: 1 });
        await drain();
      }
      const approvals = await collect(operator.approvals.list());
      await drill.stop();

      const { entries, balances } = await drill.judge({ now: pair.now() });
      const spent = Number(balances.find(({ purse }) => purse === 'budget shared').spent);
      const stops = entries.filter(({ event_type }) => event_type === 'plan_stop');
      expect([approvals.length, stops.length]).to.deep.equal([
        PLANS_PER_ROUND * SCALE,
        PLANS_PER_ROUND * SCALE,
      ]);
      const events = [
        ...approvals.flatMap(({ id }) => [`approval.requested ${id}`, `approval.answered ${id}`]),
        ...stops.map(({ plan }) => `plan.stopped ${plan}`),
        ...PERCENTS.filter(
          (percent) => Math.round(spent * 1e4) >= percent * Number(LIMITS.budgets.shared) * 100,
        ).map((percent) => `budget.alert ${percent}`),
      ];
      for (const variable of RECEIVERS) {
        const attempts = receiver.record.filter((attempt) => attempt.receiver === `/${variable}`);
        const taken = new Map(
          attempts.filter(({ conduct }) => conduct === 'takes').map((attempt) => [attempt.id, attempt]),
        );
        // An event that went out under two ids would be here twice.
        expect([...taken.values()].map(eventOf).sort(), variable).to.deep.equal(events.sort());
        expect(
          attempts.filter(({ id, body }) => body !== taken.get(id)?.body),
          'attempts that differ from their message',
        ).to.deep.equal([]);
      }
      const hung = receiver.record.filter(({ conduct }) => conduct === 'hangs').length;
      test.diagnostic(
        `webhooks: ${events.length * RECEIVERS.length} messages, ${receiver.record.length} attempts, ${hung} hung`,
      );
    },
  );
}
