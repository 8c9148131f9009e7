import { describe, it } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';
import { eventually, latch } from './support/waiting.js';

const tierOn = (model: string) => ({ routing: { tiers: { default: model } } });

async function servedBy(server): Promise<string> {
  return (await server.call(requestFor('chat', 'auto')).ended).headers['x-holdpoint-model'];
}

/** How many reloads the server has tried, whatever came of them. */
async function reloads(server): Promise<number> {
  const { text } = await server.call({ method: 'GET', path: '/metrics' }).ended;
  const samples = [...text.matchAll(/^holdpoint_policy_reloads_total\{result="\w+"\} (\d+)$/gm)];
  return samples.reduce((sum, [, count]) => sum + Number(count), 0);
}

async function reloadAfter(server, change: () => unknown): Promise<void> {
  const before = await reloads(server);
  change();
  await eventually(async () => expect(await reloads(server)).to.be.above(before));
}

describe('a server whose policy file changes', () => {
  it('swaps a good one in, and charges a running call as when it started', async (test) => {
    const { serve, write, policy, provider, plan } = await newSite(test, { more: tierOn('atlas') });
    const server = await serve();
    const { until, open } = latch();
    provider.script({ usage: { input: 0, output: 100 }, pause: { at: 'start', until } });
    const running = server.call(requestFor('chat', 'auto'), { 'x-holdpoint-plan': 'monday' });
    await eventually(() => expect(provider.requests).to.have.length(1));

    const models = { ...policy.models, atlas: { provider: 'main', price: { input: 0, output: 900 } } };
    await reloadAfter(server, () => write('holdpoint.yaml', { ...policy, models, ...tierOn('wren') }));
    expect(await servedBy(server)).to.equal('wren');

    open();
    expect((await running.ended).headers['x-holdpoint-model']).to.equal('atlas');
    expect(await plan('monday')).to.include({ spent: '0.01' });
  });

  it('keeps the old one, and says why, until a bad one is mended', async (test) => {
    const { serve, write, policy } = await newSite(test, { more: tierOn('atlas') });
    const server = await serve();
    const next = { ...policy, ...tierOn('wren') };
    const faulty = {
      'a misspelt setting': { ...next, guardrails: { max_stpes: 5 } },
      'half a file': JSON.stringify(next).slice(0, 100),
      'an empty file': '',
      'a model that would be dropped': { ...next, models: { ...next.models, atlas: { vision: 'maybe' } } },
    };

    for (const [fault, content] of Object.entries(faulty)) {
      await reloadAfter(server, () => write('holdpoint.yaml', content));
      expect(await servedBy(server), fault).to.equal('atlas');
    }
    await eventually(() => expect(server.printed.stderr).to.include('max_stpes'));

    await reloadAfter(server, () => write('holdpoint.yaml', next));
    expect(await servedBy(server)).to.equal('wren');
  });

  it('names the rules and limits that a change drops, in the log and the trail', async (test) => {
    const tools = { default: 'deny', rules: [{ name: 'mail', tool: 'send', decision: 'ask' }] };
    const guardrails = { max_steps: 5, max_cost: 1, required_confirmations: ['pay'] };
    const { serve, write, policy, engine } = await newSite(test, { more: { guardrails, tools } });
    const server = await serve();
    write('holdpoint.yaml', { ...policy, guardrails: { max_steps: 9 }, tools: undefined });

    const dropped = [
      'tools.rules.mail',
      'tools.default',
      'guardrails.max_cost',
      'guardrails.required_confirmations: pay',
    ];
    await eventually(async () => {
      const [entry] = await collect(engine.audit.export('holdpoint:policy'));
      expect(entry.context.dropped).to.have.members(dropped);
      for (const name of dropped) expect(server.printed.stderr).to.include(name);
    });
  });

  it('notices a new price in a catalog', async (test) => {
    const more = { catalogs: ['prices.json'], models: { atlas: { provider: 'main' } } };
    const { serve, write } = await newSite(test, { more });
    const priced = (output_cost_per_token: number) => ({
      atlas: { litellm_provider: 'acme', mode: 'chat', input_cost_per_token: 0, output_cost_per_token },
    });
    write('prices.json', priced(0.0001));
    const server = await serve();
    const cost = async () =>
      (await server.call(requestFor('chat', 'atlas')).ended).headers['x-holdpoint-cost'];
    expect(await cost()).to.equal('0.01');

    await reloadAfter(server, () => write('prices.json', priced(0.0005)));
    expect(await cost()).to.equal('0.05');
  });

  it('tries an unchanged file again on SIGHUP, and goes on serving', async (test) => {
    const { serve, write } = await newSite(test, { more: tierOn('atlas') });
    const server = await serve();
    await reloadAfter(server, () => write('holdpoint.yaml', ''));
    await reloadAfter(server, () => server.child.kill('SIGHUP'));
    expect(await servedBy(server)).to.equal('atlas');
  });
});
