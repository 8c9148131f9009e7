import assert from 'node:assert/strict';
import { it, type TestContext } from 'node:test';
import { failureOf, forEachCaller } from './callers/index.js';
import { type Connection, enter, PLAN } from './doors.js';

const TOOLS = [
  { name: 'find_order', arguments: { number: 7 } },
  { name: 'issue_refund', arguments: { amount: 40 } },
];
const ONE_CALL = { spent: 0.000105, held: 0 };
const TOOL_CALL_ID = /call_\d+_\d+/;

/** Keeps every byte that reaches the client, since a client that throws hides what came before. */
function overheard({ fetch: send = fetch, ...rest }: Connection) {
  let received = '';
  const listen: typeof fetch = async (input, init) => {
    const response = await send(input, init);
    const body = await response.text();
    received += body;
    return new Response(body, response);
  };
  return { connection: { ...rest, fetch: listen }, received: () => received };
}

forEachCaller((caller, door) => {
  const question = { model: `${caller.api}-large`, tools: true };
  const keepsFields = !(caller.streams && caller.trimsStreamErrors);

  async function withheld(test: TestContext) {
    const setting = await enter(test, door, { required_confirmations: ['issue_refund'] });
    setting.provider.script({ text: 'Refunding.', tools: TOOLS });
    const { connection, received } = overheard(setting.connection);
    const ask = () => caller.ask(connection, question);
    const failure = await failureOf(caller, ask());
    const approvals = [];
    for await (const one of setting.holdpoint.approvals.list({ status: 'pending' })) approvals.push(one);
    assert.deepEqual(
      approvals.map(({ action }) => action),
      ['issue_refund'],
    );
    return { ...setting, ask, received, failure, id: approvals[0].id };
  }

  it('gets a withheld tool call after the grant, with no second charge', async (test) => {
    const { provider, holdpoint, money, ask, received, failure, id } = await withheld(test);
    assert.equal(failure.status, caller.streams ? undefined : 403);
    assert.ok(failure.message.includes(id), `The message names no approval: ${failure.message}`);
    if (keepsFields) assert.deepEqual([failure.code, failure.approvalId], ['confirmation_required', id]);
    assert.deepEqual(await money(), ONE_CALL);

    const early = await failureOf(caller, ask());
    assert.deepEqual([early.status, early.code, early.approvalId], [403, 'confirmation_required', id]);

    assert.doesNotMatch(received(), TOOL_CALL_ID);

    assert.ok((await holdpoint.approvals.grant(id)).ok);
    assert.deepEqual(await ask(), { text: 'Refunding.', tools: TOOLS, outputTokens: 5 });
    assert.match(received(), TOOL_CALL_ID);
    assert.equal(provider.requests.length, 1);
    assert.deepEqual(await money(), ONE_CALL);
    assert.equal((await holdpoint.plans.show(PLAN)).value.tool_calls, 2);

    assert.equal((await ask()).text, 'A scripted reply.', 'It is delivered only once.');
  });

  it('never gets a tool call that was denied', async (test) => {
    const { provider, holdpoint, ask, id } = await withheld(test);
    provider.always({ text: 'Refunding.', tools: TOOLS });
    assert.ok((await holdpoint.approvals.deny(id)).ok);
    const failure = await failureOf(caller, ask());
    assert.match(failure.message, /denied/);
    if (keepsFields) assert.equal(failure.code, 'forbidden');
  });
});
