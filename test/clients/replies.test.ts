import assert from 'node:assert/strict';
import { it } from 'node:test';
import { forEachCaller } from './callers/index.js';
import { deferred, enter, NEVER, PLAN, PROVIDER_KEY, until } from './doors.js';

const TEXT = 'Grüezi! 注文 is on its way 📦.\n\ndata: [DONE]';
const TOOLS = [
  { name: 'find_order', arguments: { city: 'Zürich', lines: [1, 2] } },
  { name: 'issue_refund', arguments: { amount: 40 } },
];

forEachCaller((caller, door) => {
  const model = `${caller.api}-large`;

  it('gets the reply whole from tiny packets, and is charged exactly', async (test) => {
    const { provider, connection, money } = await enter(test, door);
    provider.script({ text: TEXT, usage: { input: 1000, cached: 600, output: 200 }, packetBytes: 3 });

    assert.deepEqual(await caller.ask(connection, { model }), { text: TEXT, tools: [], outputTokens: 200 });
    // Per million: 400 fresh tokens at $3, 600 cached at $0.30 and 200 out at $15.
    assert.deepEqual(await money(), { spent: 0.00438, held: 0 });

    const [{ body, headers }] = provider.requests;
    assert.equal(body.model, 'atlas-1');
    if (caller.api === 'openai') assert.equal(headers.authorization, `Bearer ${PROVIDER_KEY}`);
    else assert.equal(headers['x-api-key'], PROVIDER_KEY);
    assert.ok(!JSON.stringify(provider.requests).includes(connection.apiKey));
  });

  for (const [rules, guardrails] of [
    ['no tool rules', {}],
    ['tool rules', { max_tool_calls: 2 }],
  ] as const) {
    it(`gets parallel tool calls under ${rules}, and they are counted`, async (test) => {
      const { provider, connection, holdpoint, money } = await enter(test, door, guardrails);
      provider.script({ text: 'Looking.', tools: TOOLS });

      const heard = await caller.ask(connection, { model, tools: true });
      assert.deepEqual(heard, { text: 'Looking.', tools: TOOLS, outputTokens: 5 });
      assert.deepEqual(await money(), { spent: 0.000105, held: 0 });
      assert.equal((await holdpoint.plans.show(PLAN)).value.tool_calls, 2);
    });
  }

  if (!caller.streams) return;

  it('gets text before the reply ends, and cancels the provider by aborting', async (test) => {
    const { provider, connection, money } = await enter(test, door);
    provider.script({ text: TEXT, pause: { at: 'middle', until: NEVER } });
    const abort = new AbortController();
    const { promise: firstText, resolve: onText } = deferred();
    // Clients differ in whether an abort throws.
    const call = caller.ask(connection, { model, signal: abort.signal, onText }).catch((error) => error);

    assert.equal(await Promise.race([firstText.then(() => 'text'), call]), 'text');
    const { held } = await money();
    assert.ok(held > 0.015, 'The hold covers 1,000 tokens out and the prompt.');
    abort.abort();
    await call;

    await until(test, async () => provider.requests[0].cancelled && (await money()).held === 0);
    const { spent } = await money();
    assert.ok(spent > 0 && spent <= held, `It was charged $${spent}.`);
  });
});
