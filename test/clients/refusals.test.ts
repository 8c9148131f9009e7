import assert from 'node:assert/strict';
import { it } from 'node:test';
import { failureOf, forEachCaller } from './callers/index.js';
import { deferred, enter, SERVER, until } from './doors.js';

const NOTHING = { spent: 0, held: 0 };

forEachCaller((caller, door) => {
  const model = `${caller.api}-large`;
  // Every call may write 1,000 tokens, which cost $0.015.
  const refusals = [
    { status: 402, code: 'budget_exhausted', question: { model }, guardrails: { max_cost: 0.01 } },
    { status: 403, code: 'call_cap', question: { model }, guardrails: { call_caps: { chat: 0 } } },
    { status: 404, code: 'unknown_model', question: { model: 'nobody' } },
    { status: 422, code: 'capability_blocked', question: { model: `tier:${caller.api}`, tools: true } },
    ...(door === SERVER
      ? [{ status: 401, code: 'invalid_key', question: { model }, key: { apiKey: 'wrong' } }]
      : []),
  ];

  for (const { status, code, question, guardrails, key } of refusals) {
    it(`reads ${code} as a ${status}`, async (test) => {
      const { provider, connection, money } = await enter(test, door, guardrails);
      const failure = await failureOf(caller, caller.ask({ ...connection, ...key }, question));
      assert.deepEqual([failure.status, failure.code], [status, code]);
      assert.deepEqual(provider.requests, []);
      assert.deepEqual(await money(), NOTHING);
    });
  }

  it('reads budget_held as a 429, and gets through once the other call ends', async (test) => {
    const { provider, connection } = await enter(test, door, { max_cost: 0.025 });
    const gate = deferred();
    provider.script({ pause: { at: 'start', until: gate.promise } });
    const running = caller.ask(connection, { model });
    await Promise.race([running, until(test, () => provider.requests.length === 1)]);

    const failure = await failureOf(caller, caller.ask(connection, { model })).finally(gate.resolve);
    assert.deepEqual([failure.status, failure.code], [429, 'budget_held']);
    assert.match(failure.retryAfter ?? '', /^\d+$/);
    await running;
    assert.equal((await caller.ask(connection, { model })).text, 'A scripted reply.');
  });

  it("reads the provider's own error, at no cost", async (test) => {
    const { provider, connection, money } = await enter(test, door);
    provider.script({ status: 400, text: 'The temperature is too high.' });
    const failure = await failureOf(caller, caller.ask(connection, { model }));
    assert.equal(failure.status, 400);
    assert.match(failure.message, /The temperature is too high\./);
    assert.deepEqual(await money(), NOTHING);
  });

  if (!caller.streams) return;

  it('gets an error, not a short reply, from a stream that breaks', async (test) => {
    const { provider, connection, money } = await enter(test, door);
    const heard = deferred();
    provider.script({ pause: { at: 'middle', until: heard.promise }, cut: 'middle' });
    const failure = await failureOf(caller, caller.ask(connection, { model, onText: heard.resolve }));
    assert.match(failure.message, /provider/i);
    if (!caller.trimsStreamErrors) assert.equal(failure.code, 'provider_unavailable');
    const { spent, held } = await money();
    assert.ok(spent > 0, 'An estimate is charged.');
    assert.equal(held, 0);
  });
});
