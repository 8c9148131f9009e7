import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it, type TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { collect } from '../../src/engine/collect.js';
import { openStore } from '../../src/index.js';
import { SECRET, spansIn, startReceiver } from '../notify/receiver.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { jsonHeaders, rpc, send } from './support/client.js';
import { startServerProgram } from './support/program.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';
import { everythingIn } from './support/store-text.js';
import { eventually } from './support/waiting.js';

const BIN = fileURLToPath(new URL('../../dist/cli/bin.js', import.meta.url));
const PATH = '/hooks/T0KEN-in-the-path';
const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const TRACEPARENT = `00-${TRACE}-00f067aa0ba902b7-01`;
const OPS = { url_env: 'OPS_URL', secret_env: 'OPS_SECRET' };
const REFUND = { plan: 'monday', calls: [{ name: 'refund', arguments: { iban: 'DE-private' } }] };

async function setUp(test: TestContext, more: object, store = '') {
  const guardrails = { required_confirmations: ['refund'] };
  const site = await newSite(test, { more: { guardrails, ...more }, store });
  const [folder, receiver] = [scratchFolder(), closing(test, await startReceiver())];
  const write = (text: string) => writeFileSync(join(folder, 'holdpoint.yaml'), text);
  write(JSON.stringify(site.policy));
  const env = { PROVIDER_KEY: 'sk-test-only', OPS_URL: receiver.url + PATH, OPS_SECRET: SECRET };
  async function serve(moreEnv = {}) {
    const argv = ['serve', '--port', '0', '--store', site.store];
    const server = closing(test, await startServerProgram(argv, folder, { ...env, ...moreEnv }));
    const call = (sent, headers = {}) =>
      send(server.url, { ...sent, headers: jsonHeaders(site.key, { ...sent.headers, ...headers }) }).ended;
    return { ...server, call, rpc: (method, params) => rpc(server.url, site.key, method, params) };
  }
  const cli = (argv: string[], moreEnv = {}) =>
    new Promise<{ status: number; stdout: string }>((resolve) => {
      const options = { cwd: folder, env: { ...env, ...moreEnv } };
      execFile(process.execPath, [BIN, ...argv, '--store', site.store], options, (error, stdout) =>
        resolve({ status: Number(error?.code ?? 0), stdout }),
      );
    });
  const heard = (count: number) =>
    eventually(() => {
      expect(receiver.requests).to.have.length(count);
      return receiver.requests.map(({ body }) => JSON.parse(body));
    });
  const outbox = () => collect(site.engine.webhooks.list());
  return { ...site, receiver, write, serve, cli, heard, outbox };
}

describe('webhooks from a server', () => {
  it('are signed, keep their id on a retry, and leave no secret or argument anywhere', async (test) => {
    const { serve, receiver, heard, store, outbox } = await setUp(test, { notify: [OPS] });
    receiver.status = 500;
    const server = await serve();
    const { approval_id: id } = (await server.rpc('tool.check', REFUND)).error.data;
    await eventually(() => expect(server.printed.stderr).to.include('It answered 500.'));
    const kept = await everythingIn(closing(test, await openStore(store)));
    receiver.status = 200;
    await eventually(async () => expect(await outbox()).to.deep.equal([]));

    const [first, last] = [receiver.requests[0], receiver.requests.at(-1)];
    expect(last).not.to.equal(first);
    expect([last.path, last.body, last.headers['webhook-id']]).to.deep.equal([
      PATH,
      first.body,
      first.headers['webhook-id'],
    ]);
    const [body] = await heard(receiver.requests.length);
    expect(new Webhook(SECRET).verify(last.body, last.headers as Record<string, string>)).to.deep.equal(body);
    expect(body).to.have.all.keys('type', 'timestamp', 'data');
    expect(body.data).to.include({ id, action: 'refund', url: `${server.url}/console/approvals/${id}` });
    expect(last.body).not.to.include('DE-private');
    for (const secret of [PATH, SECRET.slice(6), receiver.url])
      expect(kept + server.printed.stderr).not.to.include(secret);
  });

  it('are never sent unsigned for want of the secret', async (test) => {
    const { serve, receiver, outbox } = await setUp(test, { notify: [OPS] });
    await (await serve({ OPS_SECRET: '' })).rpc('tool.check', REFUND);
    await eventually(async () => expect((await outbox())[0].error).to.include('OPS_SECRET is not set'));
    expect(receiver.requests).to.deep.equal([]);
  });

  it('to a receiver that hangs hold up no call, no other receiver and no shutdown', async (test) => {
    const slow = Object.assign(closing(test, await startReceiver()), { status: 0 });
    const { serve, heard, outbox } = await setUp(test, { notify: [{ url_env: 'SLOW_URL' }, OPS] });
    const server = await serve({ SLOW_URL: slow.url });
    await server.rpc('tool.check', REFUND);
    await eventually(() => expect(slow.requests).to.have.length(1));
    await server.rpc('plan.stop', { id: 'monday' });
    await heard(2);
    server.child.kill('SIGTERM');
    expect(await server.ended).to.equal(0);
    expect((await outbox()).map(({ receiver, error }) => [receiver, error])).to.deep.equal([
      ['SLOW_URL', 'The server stopped before it answered.'],
      ['SLOW_URL', null],
    ]);
  });

  it('tell of an answer from the command line, and of a refused policy', async (test) => {
    const { serve, heard, cli, write } = await setUp(test, { notify: [OPS] });
    const { approval_id } = (await (await serve()).rpc('tool.check', REFUND)).error.data;
    await heard(1);
    await cli(['approval', 'deny', approval_id, '--operator', 'olga']);
    expect((await heard(2))[1].data).to.include({ answer: 'denied', answered_by: 'olga' });
    write('guardrails:\n  max_stpes: 5\n');
    const { type, data } = (await heard(3))[2];
    expect([type, data.faults]).to.deep.equal([
      'policy.refused',
      [{ line: 2, code: 'unknown_key', path: 'guardrails.max_stpes' }],
    ]);
  });

  it('are listed, retried and sent by the command line, with no server', async (test) => {
    const { engine, receiver, cli } = await setUp(test, { notify: [OPS] });
    await engine.checkTools(REFUND);
    receiver.status = 410;
    expect((await cli(['webhook', 'send'])).status).to.equal(1);
    expect((await cli(['webhook', 'list', '--status', 'failed'])).stdout).to.match(
      /failed +OPS_URL +approval.requested .* It answered 410/,
    );
    receiver.status = 200;
    await cli(['webhook', 'retry']);
    expect((await cli(['webhook', 'send'])).stdout).to.include('delivered');
    expect((await cli(['webhook', 'list', '--json'])).stdout.trim()).to.equal('[]');
  });

  for (const { name, skip, newLocation } of DURABLE_STORES) {
    it(`alert once for each customer, from two servers on ${name}`, { skip }, async (test) => {
      const budgets = {
        day: { max_cost: 1000, max_calls: 10, each: 'customer', alert_at_percent: [50, 100] },
      };
      const more = { labels: ['customer'], budgets, notify: [OPS] };
      const { serve, receiver, heard, outbox } = await setUp(test, more, await newLocation());
      const servers = [await serve(), await serve()];
      const calls = Array.from({ length: 48 }, (_, index) =>
        servers[index % 2].call(requestFor('chat', 'atlas'), {
          'x-holdpoint-labels': `customer=c${index % 3}`,
        }),
      );
      await Promise.all(calls);
      await eventually(async () => expect(await outbox()).to.deep.equal([]));
      expect((await heard(6)).map(({ data }) => `${data.value} ${data.percent}`)).to.have.members(
        ['c0', 'c1', 'c2'].flatMap((customer) => [`${customer} 50`, `${customer} 100`]),
      );
      expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).to.equal(6);

      const { text } = await servers[0].call({ method: 'GET', path: '/metrics' });
      const gauges = text.split('\n').filter((line) => line.startsWith('holdpoint_budget_'));
      expect(
        gauges.map((line) => line.replace(/ \S+$/, (value) => ` ${Number(value).toFixed(2)}`)),
      ).to.have.members([
        'holdpoint_budget_spent_dollars{budget="day"} 0.30',
        'holdpoint_budget_held_dollars{budget="day"} 0.00',
        'holdpoint_budget_limit_dollars{budget="day"} 1000.00',
        'holdpoint_budget_used_ratio{budget="day"} 1.00',
      ]);
    });
  }
});

describe('spans', () => {
  it("join the caller's trace, with the decision and the cost and no prompt or argument", async (test) => {
    const { serve, receiver } = await setUp(test, {});
    const server = await serve({
      OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
      OTEL_SERVICE_NAME: 'guard',
      OTEL_EXPORTER_OTLP_TIMEOUT: '60000',
    });
    const messages = [{ role: 'user', content: 'a private prompt' }];
    const body = JSON.stringify({ model: 'atlas', messages, max_tokens: 100 });
    await server.call({ path: '/v1/chat/completions', body }, { traceparent: TRACEPARENT });
    const check = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tool.check', params: REFUND });
    await server.call({ path: '/rpc', body: check }, { traceparent: TRACEPARENT });
    await server.rpc('plan.stop', { id: 'monday' });
    await server.call(
      { path: '/v1/chat/completions', body },
      { traceparent: 'nonsense', 'x-holdpoint-plan': 'monday' },
    );
    server.child.kill('SIGTERM');
    await server.ended;

    const [call, tool, refused] = spansIn(receiver);
    const joined = { traceId: TRACE, parentSpanId: '00f067aa0ba902b7' };
    expect(call).to.include({
      ...joined,
      name: 'chat atlas',
      'gen_ai.usage.output_tokens': 100,
      'holdpoint.decision': 'allowed',
      'holdpoint.cost_dollars': 0.01,
    });
    expect(tool).to.include({
      ...joined,
      name: 'execute_tool refund',
      'holdpoint.decision': 'denied',
      'error.type': 'confirmation_required',
    });
    expect(refused).to.include({ parentSpanId: undefined, 'error.type': 'plan_stopped' });
    expect(receiver.requests[0].path).to.equal('/v1/traces');
    expect(JSON.stringify(receiver.requests))
      .to.include('guard')
      .and.not.match(/private|Hello there/);
  });

  it('are lost, and no call with them, when the collector fails', async (test) => {
    const { serve, receiver } = await setUp(test, {});
    receiver.status = 400;
    const server = await serve({ OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url });
    expect((await server.call(requestFor('chat', 'atlas'))).status).to.equal(200);
    server.child.kill('SIGTERM');
    expect(await server.ended).to.equal(0);
    expect(server.printed.stderr).to.include('Spans could not be exported');
  });
});
