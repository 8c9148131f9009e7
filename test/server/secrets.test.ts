import { it } from 'node:test';
import { expect } from 'chai';
import { openStore } from '../../src/stores/open.js';
import { closing } from '../support/scratch.js';
import { requestFor } from './support/requests.js';
import { newSite, PROVIDER_KEY } from './support/site.js';
import { everythingIn } from './support/store-text.js';

const PROMPT = 'My diagnosis is zanzibaritis';
const ANSWER = 'Take two quokkamycin';
const WRONG_KEY = 'sk-pasted-in-the-wrong-place';

it('keeps keys, prompts and answers out of the log, the metrics, errors and the store', async (test) => {
  const { serve, provider, newKey, key: operatorKey, store, engine } = await newSite(test);
  const agentKey = await newKey({ name: 'ann', role: 'agent' });
  await engine.plans.load('spent', { guardrails: { max_steps: 0 } });
  const server = await serve();
  const errors: string[] = [];

  async function attempt(status: number, sent, headers = {}): Promise<void> {
    const reply = await server.call(sent, { authorization: `Bearer ${agentKey}`, ...headers }).ended;
    expect(reply.status, reply.text).to.equal(status);
    if (status !== 200) errors.push(JSON.stringify(reply.headers), reply.text);
  }

  for (const [api, model] of [
    ['chat', 'atlas'],
    ['responses', 'atlas'],
    ['messages', 'sonata'],
  ] as const) {
    const [plain, streamed] = [false, true].map((stream) => requestFor(api, model, { stream }, PROMPT));
    const echo = { text: `Incorrect key: ${PROVIDER_KEY}`, headers: { 'x-request-id': PROVIDER_KEY } };
    for (const [status, sent, reply] of [
      [200, plain, { text: ANSWER }],
      [200, streamed, { text: ANSWER }],
      [200, streamed, { text: ANSWER, cut: 'middle' }],
      [401, plain, { status: 401, ...echo }],
      [502, plain, { raw: `${ANSWER} ${PROVIDER_KEY}` }],
      [502, plain, { cut: 'start' }],
    ] as const) {
      provider.script(reply);
      await attempt(status, sent);
    }
    await attempt(403, plain, { 'x-holdpoint-plan': 'spent' });
    await attempt(401, plain, { authorization: `Bearer ${WRONG_KEY}` });
    await attempt(400, { ...plain, body: `{"model": "${model}", "input": zanzibaritis}` });
    await attempt(404, { ...plain, path: `/v1/nowhere?key=${agentKey}` });
  }
  const metrics = (await server.call({ method: 'GET', path: '/metrics' }).ended).text;
  server.child.kill('SIGTERM');
  await server.ended;

  const places = {
    log: server.printed.stdout + server.printed.stderr,
    metrics,
    errors: errors.join('\n'),
    store: await everythingIn(closing(test, await openStore(store))),
  };
  expect(JSON.stringify(provider.requests)).to.include(PROVIDER_KEY).and.include(PROMPT);
  for (const [place, text] of Object.entries(places)) {
    expect(text, `what the ${place} should have`).to.include('step_limit');
    for (const secret of [PROVIDER_KEY, agentKey, operatorKey, WRONG_KEY, 'zanzibar', 'quokka']) {
      expect(text.includes(secret), `"${secret}" is in the ${place}`).to.equal(false);
    }
  }
});
