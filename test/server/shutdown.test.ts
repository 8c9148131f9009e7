import { describe, it } from 'node:test';
import { expect } from 'chai';
import { eventsIn, wordsIn } from './support/client.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';
import { eventually, latch } from './support/waiting.js';

const inPlan = { 'x-holdpoint-plan': 'monday' };

describe('a server that is sent SIGTERM', () => {
  it('takes no new call, and ends once a running call and stream are settled', async (test) => {
    const { serve, provider, plan } = await newSite(test);
    const server = await serve();
    const { until, open } = latch();
    const reply = { text: 'Hello there, and welcome.', usage: { input: 10, output: 100 } };
    provider.script(
      { ...reply, model: 'atlas', pause: { at: 'start', until } },
      { ...reply, model: 'wren', pause: { at: 'middle', until } },
    );
    // A client that would keep its connection must not keep the server too.
    const headers = { ...inPlan, connection: 'keep-alive' };
    const call = server.call(requestFor('chat', 'atlas', { max_tokens: 10_000 }), headers);
    const stream = server.call(requestFor('chat', 'wren', { max_tokens: 10_000, stream: true }), headers);
    await eventually(() => expect([provider.requests.length, stream.status]).to.deep.equal([2, 200]));

    server.child.kill('SIGTERM');
    await eventually(async () =>
      expect((await server.call({ method: 'GET', path: '/healthz' }).ended).status).not.to.equal(200),
    );
    await server.call(requestFor('chat', 'atlas'), inPlan).ended;
    expect(provider.requests).to.have.length(2);
    expect(await plan('monday')).to.include({ held: '2.00' });
    open();

    expect(await call.ended).to.include({ status: 200 });
    expect(call.text).to.include(reply.text);
    expect(wordsIn((await stream.ended).text)).to.equal(reply.text);
    expect(eventsIn(stream.text).at(-1).data).to.equal('[DONE]');
    expect(await server.ended).to.equal(0);
    expect(await plan('monday')).to.include({ spent: '0.02', held: '0.00' });
  });

  it('cuts off a half-sent body and an endless stream after its grace period, and settles the stream', async (test) => {
    const { serve, provider, plan } = await newSite(test);
    const server = await serve({}, '--grace', '0.2');
    provider.script({ text: 'Hello there, and welcome.', pause: { at: 'middle', until: latch().until } });
    const half = server.call(requestFor('chat', 'atlas'), { 'content-length': '1000' });
    const stream = server.call(requestFor('chat', 'atlas', { max_tokens: 10_000, stream: true }), inPlan);
    await eventually(() => expect(stream.status).to.equal(200));

    server.child.kill('SIGTERM');

    expect(await server.ended).to.equal(0);
    expect(server.printed.stderr).to.include('the grace period is over');
    for (const { ended } of [half, stream]) expect((await ended).failure).to.be.an('error');
    const { spent, held } = await plan('monday');
    expect(held).to.equal('0.00');
    expect(Number(spent)).to.be.above(0).and.at.most(1);
  });

  it('settles a call whose client hangs up while it is closing', async (test) => {
    const { serve, provider, plan } = await newSite(test);
    const server = await serve();
    provider.script({ text: 'Hello there, and welcome.', pause: { at: 'middle', until: latch().until } });
    const stream = server.call(requestFor('chat', 'atlas', { max_tokens: 10_000, stream: true }), inPlan);
    await eventually(() => expect(stream.status).to.equal(200));

    server.child.kill('SIGTERM');
    await eventually(async () =>
      expect((await server.call({ method: 'GET', path: '/healthz' }).ended).status).not.to.equal(200),
    );
    stream.hangUp();

    expect(await server.ended).to.equal(0);
    const { spent, held } = await plan('monday');
    expect(held).to.equal('0.00');
    expect(Number(spent)).to.be.above(0).and.at.most(1);
  });
});
