import { describe, it } from 'node:test';
import { expect } from 'chai';
import { DURABLE_STORES } from '../support/stores.js';
import { rpc } from './support/client.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';
import { eventually, latch } from './support/waiting.js';

const more = {
  budgets: { support: { max_cost: 3, per: 'total' } },
  guardrails: { required_confirmations: ['refund'] },
};

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`two servers on one ${name} store`, { skip }, () => {
    async function startBoth(test) {
      const site = await newSite(test, { more, store: await newLocation() });
      return { ...site, servers: await Promise.all([site.serve(), site.serve()]) };
    }

    it('let three of twenty $1 calls through a $3 budget', async (test) => {
      const { servers, provider, newKey } = await startBoth(test);
      const authorization = `Bearer ${await newKey({ name: 'ann', role: 'agent', budget: 'support' })}`;
      const { until, open } = latch();
      provider.always({ usage: { input: 0, output: 10_000 }, pause: { at: 'start', until } });
      const call = (index: number) =>
        servers[index % 2].call(requestFor('chat', 'atlas', { max_tokens: 10_000 }), {
          authorization,
          'x-holdpoint-plan': `plan-${index}`,
        });

      const calls = Array.from({ length: 20 }, (_, index) => call(index));
      await eventually(() =>
        expect(calls.filter(({ status }) => status).length + provider.requests.length).to.equal(20),
      );
      open();
      await Promise.all(calls.map(({ ended }) => ended));

      expect(calls.map(({ status }) => status).sort()).to.deep.equal([200, 200, 200, ...Array(17).fill(429)]);
      for (const index of [20, 21]) expect((await call(index).ended).status).to.equal(402);
      expect(provider.requests).to.have.length(3);
    });

    it("hold a new customer's first burst to its rate, and say how long to wait", async (test) => {
      const budgets = { burst: { max_calls: 3, per: 'month', each: 'customer' } };
      const site = await newSite(test, {
        more: { labels: ['customer'], budgets },
        store: await newLocation(),
      });
      const servers = await Promise.all([site.serve(), site.serve()]);
      site.provider.always({ usage: { input: 1, output: 1 } });
      const call = (index: number) =>
        servers[index % 2].call(requestFor('chat', 'atlas'), {
          'x-holdpoint-plan': `plan-${index}`,
          'x-holdpoint-labels': 'customer=anna',
        }).ended;

      const before = new Date();
      const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => call(index)));
      const renewal = Date.UTC(before.getUTCFullYear(), before.getUTCMonth() + 1);
      const refused = replies.filter(({ status }) => status === 429);
      expect([site.provider.requests.length, refused.length]).to.deep.equal([3, 17]);
      for (const { headers } of refused)
        expect(Number(headers['retry-after']) * 1000).to.be.within(
          renewal - Date.now(),
          renewal - +before + 1000,
        );
    });

    it('agree on a session, its turn and its pending switch', async (test) => {
      const { servers, key } = await startBoth(test);
      const [one, other] = servers;
      const { session_id } = (await rpc(one.url, key, 'session.create', { model: 'atlas' })).result;
      const modelAt = async (server: typeof one) => {
        const call = server.call(requestFor('chat', 'auto'), { 'x-holdpoint-session': session_id });
        return (await call.ended).headers['x-holdpoint-model'];
      };

      await rpc(other.url, key, 'turn.start', { session_id });
      expect((await rpc(one.url, key, 'turn.start', { session_id })).error.data.code).to.equal('conflict');
      const pick = await rpc(one.url, key, 'config.set', { session_id, key: 'model', value: 'wren' });
      expect(pick.result.deferred).to.equal(true);
      expect(await modelAt(other)).to.equal('atlas');
      await rpc(one.url, key, 'turn.end', { session_id });
      expect([await modelAt(other), await modelAt(one)]).to.deep.equal(['wren', 'wren']);
    });

    it('hand over a withheld reply once, when both are asked for it', async (test) => {
      const { servers, provider, key } = await startBoth(test);
      provider.script({ text: 'Marigold', tools: [{ name: 'refund', arguments: {} }] });
      const ask = (server) =>
        server.call(requestFor('chat', 'atlas'), { 'x-holdpoint-plan': 'ticket' }).ended;

      const id = JSON.parse((await ask(servers[0])).text).error.approval_id;
      await rpc(servers[1].url, key, 'approval.grant', { id });
      const replies = await Promise.all([...servers, ...servers].map(ask));
      expect(replies.filter(({ text }) => text.includes('Marigold'))).to.have.length(1);
    });
  });
}
