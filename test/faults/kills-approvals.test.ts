import { it } from 'node:test';
import { expect } from 'chai';
import { rpc } from '../server/support/client.js';
import { eventually } from '../server/support/waiting.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { newDrill, PATIENCE } from './support/drill.js';
import { sendChat, sendRpc } from './support/load.js';
import { startPair } from './support/pair.js';

const policy = {
  tools: { rules: [{ name: 'payments', tool: 'pay', decision: 'ask' }] },
  approvals: { wait_seconds: 3600 },
};

/** Each round's payments, by how they are asked for. A check is made by three callers, who race for its one grant. */
const PAYMENTS = [
  'check',
  'check',
  'check',
  'whole',
  'whole',
  'stream',
  'stream',
  'denied-check',
  'denied-whole',
];

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(
    `uses each grant once on ${name} while servers with waiting callers are killed`,
    { skip, ...PATIENCE },
    async (test) => {
      const drill = await newDrill(test, await newLocation(), {
        policy,
        conductFor: () => 'answers with a payment',
      });
      const pair = await startPair(test, drill);
      const [random, key] = [chance('approvals'), drill.keys.free];
      const pending = async (): Promise<{ id: string; plan: string }[]> =>
        (await rpc(pair.url(0), key, 'approval.list', { status: 'pending' })).result;
      const answer = (method: string, id: string, server = 0) =>
        pair.insist(server, (url) => sendRpc(url, key, method, { id }));

      function callersOf(plan: string): Promise<string>[] {
        const check = (url: string) =>
          sendRpc(url, key, 'tool.check', { plan, calls: [{ name: 'pay', arguments: {} }] });
        if (plan.includes('check'))
          return [0, 1, random.below(2)].map((server) => pair.insist(server, check));
        return [pair.insist(random.below(2), (url) => sendChat(url, key, plan, plan.includes('stream')))];
      }

      const payments: { plan: string; id: string; outcomes: string[] }[] = [];
      for (let round = 0; round < 2 * SCALE; round++) {
        const plans = PAYMENTS.map((kind, index) => `${kind}-${round}-${index}`);
        let outcomes: string[][];
        void Promise.all(plans.map((plan) => Promise.all(callersOf(plan)))).then((all) => (outcomes = all));
        const asked = await eventually(async () => {
          const approvals = await pending();
          expect(approvals.map(({ plan }) => plan)).to.have.members(plans);
          return approvals;
        });

        await pair.kill(...(round === 0 ? [0, 1] : [random.below(2)]));
        expect(await pending(), 'the approvals after a kill').to.deep.equal(asked);
        expect(outcomes, 'callers that have no answer yet').to.equal(undefined);

        // This kill falls among the answers, and the callers that they wake.
        const answers = asked.map(({ id, plan }) =>
          answer(plan.startsWith('denied') ? 'approval.deny' : 'approval.grant', id, random.below(2)),
        );
        await random.pick(answers);
        await pair.kill(random.below(2));
        // An answer that is sent again may find its grant used.
        expect(['answered', 'conflict']).to.include.members(await Promise.all(answers));

        // Whoever lost a race, or its go-ahead with its connection, has opened a new approval.
        await eventually(async () => {
          for (const { id } of await pending()) await answer('approval.deny', id);
          expect(outcomes, 'the outcomes of the callers').to.be.an('array');
        });
        payments.push(
          ...asked.map(({ id, plan }) => ({ id, plan, outcomes: outcomes[plans.indexOf(plan)] })),
        );
      }
      await drill.stop();

      const { entries, served } = await drill.judge();
      for (const { plan, id, outcomes } of payments) {
        const grants = plan.startsWith('denied') ? [] : [id];
        const allowed = entries.filter(
          (entry) =>
            entry.plan === plan && entry.result === 'allowed' && /approval|tool_call/.test(entry.event_type),
        );
        expect(
          allowed.map(
            ({ event_type, context }) => `${event_type} ${context.approval_id ?? context.approvals}`,
          ),
          plan,
        ).to.deep.equal(grants.flatMap((grant) => [`approval ${grant}`, `tool_call ${grant}`]));
        expect(['answered', 'forbidden'], plan).to.include.members(outcomes);
        const goAheads = outcomes.filter((outcome) => outcome === 'answered').length;
        expect(goAheads, `go-aheads for ${plan}`).to.be.at.most(grants.length);
        if (goAheads > 0 && !plan.includes('check'))
          expect(
            served.filter((request) => request.plan === plan),
            `model calls for ${plan}`,
          ).to.have.length(1);
      }
      const paid = payments.filter(({ outcomes }) => outcomes.includes('answered'));
      test.diagnostic(`payments: ${payments.length} asked for, ${paid.length} made`);
    },
  );
}
