import { it } from 'node:test';
import { expect } from 'chai';
import { rpc } from '../server/support/client.js';
import { eventually, latch } from '../server/support/waiting.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { LIMITS, newDrill, PATIENCE } from './support/drill.js';
import { outcomeOf, sendChat } from './support/load.js';
import { PAST_A_HOLD_MILLISECONDS, startPair } from './support/pair.js';

// Each call holds $1.00 and costs $0.50, so this many hold all of a team's money.
const HOLDERS = Number(LIMITS.max_cost);
const WAITERS_ON_EACH = 5;

const policy = { holds: { wait_seconds: 3600 } };

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(
    `keeps to a limit on ${name} while servers with calls that wait for money are killed`,
    { skip, ...PATIENCE },
    async (test) => {
      const drill = await newDrill(test, await newLocation(), {
        policy,
        conductFor: () => 'answers for half',
      });
      const pair = await startPair(test, drill);
      const [random, key] = [chance('money'), drill.keys.free];
      const servedFor = (start: string) => drill.provider.record.filter(({ plan }) => plan.startsWith(start));

      /** Seven calls hang at the provider with all the money, `doomed` of them on the victim, and ten more wait. */
      async function crowd(team: string, victim: number, doomed: number) {
        const outcomes = new Map<string, string>();
        const call = (kind: string, server: number, count: number): string[] =>
          Array.from({ length: count }, (_, index) => {
            const plan = `${team}-${kind}-${server}-${index}`;
            void outcomeOf(sendChat(pair.url(server), key, plan, random.below(2) === 0, team)).then(
              (outcome) => outcomes.set(plan, outcome),
            );
            return plan;
          });
        const { until, open: thaw } = latch();
        drill.provider.freeze(until);
        call('holder', victim, doomed);
        const holders = call('holder', 1 - victim, HOLDERS - doomed);
        await eventually(() => expect(servedFor(`${team}-`)).to.have.length(HOLDERS));
        const [lost, waiters] = [victim, 1 - victim].map((server) => call('waiter', server, WAITERS_ON_EACH));
        // Nothing shows that a call waits. A transaction that was asked for after it is the nearest sign.
        for (const server of [0, 1])
          await rpc(pair.url(server), key, 'tool.check', {
            plan: `${team}-probe`,
            calls: [{ name: 'look' }],
          });
        expect([...outcomes], 'calls that ended while the money was held').to.deep.equal([]);
        const of = (plans: string[]) => plans.map((plan) => outcomes.get(plan) ?? 'waiting').sort();
        return { thaw, holders, lost, waiters, of };
      }
      const times = (count: number, outcome: string): string[] => Array(count).fill(outcome);

      async function killWhileAllWait(team: string, victim: number): Promise<void> {
        const doomed = 2 + random.below(4);
        const { thaw, holders, lost, waiters, of } = await crowd(team, victim, doomed);
        await pair.kill(victim);
        thaw();
        // The living holders give back $0.50 each, and the last $0.50 is too little for a call.
        const admitted = times(holders.length - 1, 'answered');
        const rest = (outcome: string) => times(WAITERS_ON_EACH - admitted.length, outcome);
        await eventually(() =>
          expect(of([...holders, ...waiters])).to.deep.equal([
            ...times(holders.length, 'answered'),
            ...admitted,
            ...rest('waiting'),
          ]),
        );
        pair.skip(PAST_A_HOLD_MILLISECONDS);
        await eventually(() => expect(of(waiters)).to.deep.equal([...admitted, ...rest('budget_exhausted')]));
        expect(lost.flatMap(servedFor), 'calls of callers that were cut off').to.deep.equal([]);
      }

      async function killWhileMoneyComesBack(team: string, victim: number): Promise<void> {
        const { thaw, holders, waiters, of } = await crowd(team, victim, 1 + random.below(HOLDERS - 1));
        thaw();
        await eventually(() => expect(servedFor(`${team}-waiter`)).to.not.have.length(0));
        await pair.kill(victim);
        await eventually(() => expect(of(holders)).to.deep.equal(times(holders.length, 'answered')));
        pair.skip(PAST_A_HOLD_MILLISECONDS);
        await eventually(() =>
          expect(['answered', 'budget_exhausted', 'step_limit']).to.include.members(of(waiters)),
        );
      }

      for (let round = 0; round < SCALE; round++) {
        await killWhileAllWait(`team-${round}a`, random.below(2));
        await killWhileMoneyComesBack(`team-${round}b`, random.below(2));
      }
      await drill.stop();
      expect((await drill.judge({ now: pair.now() })).count('expiry')).to.be.at.least(2 * SCALE);
    },
  );
}
