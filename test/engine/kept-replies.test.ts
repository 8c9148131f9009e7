// A reply is paid for before anyone sees which tools it asks for, so it is kept while those wait for an operator.
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { sweep } from '../../src/engine/calls/holds.js';
import { redeliverReply } from '../../src/engine/tools/check.js';
import { openStore } from '../../src/stores/open.js';
import { succeeded } from '../../src/testing/expect.js';
import { KEPT_REPLY, startEngine, verdictOf } from '../support/engine.js';
import { closing } from '../support/scratch.js';
import { STORE_KINDS } from '../support/stores.js';

const POLICY = `
models: { atlas: { price: { input: 10, output: 100 } } }
guardrails: { required_confirmations: [pay, deploy], max_tool_calls: 2 }`;

const DELIVERED = { ok: true, value: KEPT_REPLY };

for (const { name, skip, newLocation } of STORE_KINDS) {
  /** A reply of 1,000 tokens, which costs $0.10, has asked for these tools. */
  async function afterReply(test, ...tools) {
    const store = closing(test, await openStore(await newLocation()));
    const { holdpoint, context, admit, reply, latestRequest, pass } = startEngine(POLICY, { store });
    const admitted = await admit({ plan: 'monday', model: 'atlas', max_output_tokens: 5000 });
    const asked = tools.map((tool) => ({ name: tool }));
    return {
      verdict: verdictOf(await reply(admitted, asked, { input_tokens: 0, output_tokens: 1000 })),
      kept: async () => (await store.list('withheld', { limit: 10 })).length,
      spent: async () => succeeded(await holdpoint.plans.show('monday')).spent,
      answer: async (verb) => succeeded(await holdpoint.approvals[verb]((await latestRequest()).id)),
      askAgain: () => redeliverReply(context(), 'request', {}),
      passMinutes: (minutes) => pass(minutes * 60),
      clearAway: () => sweep(context()),
    };
  }

  describe(name, { skip }, () => {
    for (const [tools, verdict, kept] of [
      [['search'], 'allowed', 0],
      [['pay'], 'confirmation_required', 1],
      [['search', 'read', 'write'], 'tool_call_limit', 0],
    ]) {
      it(`charges a reply that asks for ${tools}, and keeps ${kept}`, async (test) => {
        const reply = await afterReply(test, ...tools);
        expect([reply.verdict, await reply.spent(), await reply.kept()]).to.deep.equal([
          verdict,
          '0.10',
          kept,
        ]);
      });
    }

    it('hands it over only after the grant, once, and at no further cost', async (test) => {
      const { askAgain, answer, kept, spent } = await afterReply(test, 'pay');
      expect([verdictOf(await askAgain()), await kept()]).to.deep.equal(['confirmation_required', 1]);
      await answer('grant');
      expect([await askAgain(), await spent(), await kept()]).to.deep.equal([DELIVERED, '0.10', 0]);
    });

    it('keeps it waiting after one of two grants, until that grant expires', async (test) => {
      const { askAgain, answer, passMinutes } = await afterReply(test, 'pay', 'deploy');
      await answer('grant');
      expect(verdictOf(await askAgain())).to.equal('confirmation_required');
      passMinutes(60);
      expect(await askAgain()).to.equal(undefined);
    });

    it('throws it away on a denial', async (test) => {
      const { answer, kept } = await afterReply(test, 'pay');
      await answer('deny');
      expect(await kept()).to.equal(0);
    });

    it('keeps it for a day with no answer', async (test) => {
      const { passMinutes, clearAway, kept } = await afterReply(test, 'pay');
      passMinutes(1439);
      await clearAway();
      expect(await kept()).to.equal(1);
      passMinutes(1);
      await clearAway();
      expect(await kept()).to.equal(0);
    });

    it('keeps it for as long as a late grant lasts', async (test) => {
      const { passMinutes, answer, askAgain } = await afterReply(test, 'pay');
      passMinutes(1439);
      await answer('grant');
      passMinutes(59);
      expect(await askAgain()).to.deep.equal(DELIVERED);
    });
  });
}
