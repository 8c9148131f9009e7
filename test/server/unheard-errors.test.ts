// The test runner fails a test in which any error or rejection goes unheard.
import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { openParts } from '../../src/app/open.js';
import { InFlight } from '../../src/engine/in-flight.js';
import { openGateway } from '../../src/gateway/http.js';
import { serve } from '../../src/serve.js';
import { guardedFetch } from '../../src/server/fetch.js';
import { succeeded } from '../../src/testing/expect.js';
import { chance } from '../faults/support/chance.js';
import { closing } from '../support/scratch.js';
import { requestFor } from './support/requests.js';
import { newSite, PROVIDER_KEY } from './support/site.js';
import { FAULTS, POINTS, startUnrulyProvider } from './support/unruly-provider.js';
import { eventually, latch } from './support/waiting.js';

const LEAVES = ['once the provider has the request', 'on the headers', 'on the first part'];
const TOOL_RULES = { rules: [{ name: 'no_mail', tool: 'send_mail', decision: 'deny' }] };
const AT_ONCE = 128;

/** Every fault at every point, for a caller that stays. A third of them also meet a caller that leaves. */
function everyCall(seed: string) {
  const calls = [];
  for (const api of ['chat', 'responses', 'messages'])
    for (const stream of [false, true])
      for (const point of Object.keys(POINTS))
        for (const fault of Object.keys(FAULTS)) {
          const name = `${api}${stream ? ', streamed' : ''}: the provider ${fault} ${point}`;
          const { below, pick } = chance(seed + name);
          const call = { name, api, stream, point, fault, isLong: below(8) === 0, hasRules: below(2) === 0 };
          calls.push(call, ...(below(3) === 0 ? [{ ...call, leaves: pick(LEAVES) }] : []));
        }
  return calls;
}

function policyFor(base_url: string, tools?: object) {
  const [providers, models] = [{}, {}];
  for (const api of ['openai', 'anthropic'])
    for (const timeout_seconds of [0.2, 600]) {
      const name = `${api}-${timeout_seconds}`;
      providers[name] = { api, base_url, timeout_seconds };
      models[name] = { provider: name, price: { input: 1, output: 1 } };
    }
  return { providers, models, tools };
}

async function ask(post: typeof fetch, url: string, key: string, call, number: number): Promise<void> {
  const { name, api, stream, fault, point, leaves, isLong } = call;
  // A stream that has ended must be let go of without the help of a timeout.
  const needsTimeout = fault === 'stalls' && !(stream && point === 'after the last event');
  const model = `${api === 'messages' ? 'anthropic' : 'openai'}-${needsTimeout ? 0.2 : 600}`;
  const { path, body } = requestFor(api, model, { stream }, 'Hello. '.repeat(isLong ? 10_000 : 1));
  const headers = { 'x-api-key': key, 'x-holdpoint-plan': 'p', tracestate: String(number) };
  const hangUp = new AbortController();
  const reach = (moment: string) => moment === leaves && hangUp.abort();
  call.onRequest = () => reach(LEAVES[0]);
  try {
    const reply = await post(url + path, { method: 'POST', headers, body, signal: hangUp.signal });
    reach(LEAVES[1]);
    let text = '';
    for await (const part of reply.body ?? []) {
      text += Buffer.from(part).toString();
      reach(LEAVES[2]);
    }
    if (leaves) return;
    expect(reply.status, text).to.be.oneOf([200, 502]);
    if (reply.status === 200 && stream)
      expect(text.trim().split('\n').at(-1)).to.match(/"error"|\[DONE\]|response\.completed|message_stop/);
    else if (reply.status === 200) expect(JSON.parse(text)).to.be.an('object');
  } catch (error) {
    if (!hangUp.signal.aborted) throw new Error(name, { cause: error });
  }
}

// Half of each door's calls are under tool rules, which hold back a part of a stream.
for (const [door, tools] of [
  ['the server'],
  ['the server', TOOL_RULES],
  ["the library's fetch"],
  ["the library's fetch", TOOL_RULES],
]) {
  it(`answers every caller of ${door}${tools ? ' under tool rules' : ''} and ends every hold, whatever the provider does`, async (test) => {
    const calls = everyCall(door).filter(({ hasRules }) => hasRules === Boolean(tools));
    const provider = closing(test, await startUnrulyProvider(calls));
    const errors = [];
    const log = new PassThrough().on(
      'data',
      (line) => /"level":"error"/.test(line) && errors.push(`${line}`),
    );
    const options = {
      policy: { document: policyFor(provider.url, tools) },
      store: 'memory',
      env: {},
      port: 0,
      log,
    };
    const server = await serve(options);
    test.after(() => (server.hangUp(), void server.close()));
    const { holdpoint, url } = server;
    const { key } = succeeded(await holdpoint.keys.create({ name: 'agent', role: 'agent' }));
    const post = door === 'the server' ? fetch : holdpoint.fetch();

    const waiting = [...calls.entries()];
    async function askInTurn(): Promise<void> {
      for (let next; (next = waiting.pop());) await ask(post, url, key, next[1], next[0]);
    }
    await Promise.all(Array.from({ length: AT_ONCE }, askInTurn));

    await eventually(async () => expect(succeeded(await holdpoint.plans.show('p')).held).to.equal('0.00'));
    await eventually(() => expect(provider.open.size, "the provider's open replies").to.equal(0));
    expect(errors).to.deep.equal([]);
    await server.close();
  });
}

it('goes on when the store fails as a caller hangs up', async (test) => {
  const { policy, provider } = await newSite(test);
  const { until, open } = latch();
  test.after(open);
  provider.always({ text: 'Hello there.', pause: { at: 'middle', until } });
  const context = openParts({ policy: { document: policy }, store: 'memory' }).context();
  const gateway = closing(test, openGateway({ PROVIDER_KEY }, new InFlight()));
  const { path, body } = requestFor('chat', 'atlas', { stream: true });
  const reply = await guardedFetch(context, gateway, {}, `http://holdpoint${path}`, { method: 'POST', body });

  const transact = test.mock.method(context.store, 'transact', () =>
    Promise.reject(new Error('A bad disk.')),
  );
  await reply.body.cancel();
  await gateway.inFlight.drained();
  await eventually(() => expect(provider.requests[0].cancelled).to.equal(true));
  expect(transact.mock.callCount()).to.equal(1);
});
