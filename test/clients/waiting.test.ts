import assert from 'node:assert/strict';
import { describe, it, type TestContext } from 'node:test';
import { collect } from '../../src/engine/collect.js';
import { CALLERS } from './callers/index.js';
import { type Connection, deferred, DOORS, enter, until } from './doors.js';

const TOOLS = [{ name: 'issue_refund', arguments: { amount: 40 } }];
const KEEP_ALIVE = /^: keep-alive$|"type":"(ping|keepalive)"/m;

/** Says when a keep-alive has reached the client. */
function listening({ fetch: send = fetch, ...rest }: Connection) {
  const heard = deferred();
  const listen: typeof fetch = async (input, init) => {
    const response = await send(input, init);
    const tap = new TransformStream({
      transform(chunk, stream) {
        // The scripted provider sends a ping of its own, together with other events.
        if (chunk.length < 60 && KEEP_ALIVE.test(Buffer.from(chunk).toString())) heard.resolve();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(tap), response);
  };
  return { connection: { ...rest, fetch: listen }, keptAlive: heard.promise };
}

// Side by side, since each stream waits five seconds for its keep-alive.
describe('a client that waits for an operator', { concurrency: true, timeout: 120_000 }, () => {
  for (const door of DOORS)
    for (const caller of CALLERS) {
      async function waiting(test: TestContext, guardrails: object, more: object = {}) {
        const setting = await enter(test, door, guardrails, { approvals: { wait_seconds: 100 }, ...more });
        const { connection, keptAlive } = listening(setting.connection);
        const pending = () => collect(setting.holdpoint.approvals.list({ status: 'pending' }));
        async function asked(): Promise<string> {
          await until(test, async () => (await pending()).length > 0);
          if (caller.streams) await keptAlive;
          return (await pending())[0].id;
        }
        return {
          ...setting,
          asked,
          ask: () => caller.ask(connection, { model: `${caller.api}-large`, tools: true }),
        };
      }
      const name = `${caller.name} through ${door.name}`;
      const guarded = { guards: { cost: { input_above: 1 } } };

      it(`${name} gets its tool call after the grant, in one paid call`, async (test) => {
        const { provider, holdpoint, money, ask, asked } = await waiting(test, {
          required_confirmations: ['issue_refund'],
        });
        provider.script({ text: 'Refunding.', tools: TOOLS });
        const reply = ask();
        assert.ok((await holdpoint.approvals.grant(await asked())).ok);
        assert.deepEqual(await reply, { text: 'Refunding.', tools: TOOLS, outputTokens: 5 });
        assert.deepEqual([provider.requests.length, await money()], [1, { spent: 0.000105, held: 0 }]);
      });

      it(`${name} gets a guarded model's reply after consent`, async (test) => {
        const { holdpoint, ask, asked } = await waiting(test, {}, guarded);
        const reply = ask();
        assert.ok((await holdpoint.approvals.grant(await asked())).ok);
        assert.equal((await reply).text, 'A scripted reply.');
      });

      it(`${name} is told of a denial`, async (test) => {
        const { provider, holdpoint, ask, asked } = await waiting(test, {}, guarded);
        const refused = assert.rejects(ask(), (error: Error) => /denied/.test(error.message));
        assert.ok((await holdpoint.approvals.deny(await asked())).ok);
        await refused;
        assert.equal(provider.requests.length, 0);
      });
    }
});
