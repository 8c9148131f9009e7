import { join } from 'node:path';
import { Writable } from 'node:stream';
import { test, type TestContext } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { serve } from '../../src/serve.js';
import { succeeded } from '../../src/testing/expect.js';
import { rpc } from '../server/support/client.js';
import { eventually } from '../server/support/waiting.js';
import { closing, scratchFolder } from '../support/scratch.js';

const document = {
  guardrails: { max_cost: 1, required_confirmations: ['refund'] },
  tools: { rules: [{ name: 'two', tool: 'wire', decision: 'ask', approvers: 2 }] },
  approvals: { wait_seconds: 60 },
  holds: { wait_seconds: 60 },
};
const REFUND = { plan: 'p', calls: [{ name: 'refund', arguments: { amount: 40 } }] };

/** The agent and each operator have a connection of their own, so only the store tells one of the other. */
function setUp(context: TestContext) {
  const options = { policy: { document }, store: join(scratchFolder(), 'state.db'), env: {} };
  const open = (actor: string) => closing(context, openHoldpoint({ ...options, actor }));
  const [agent, operator] = [open('agent'), open('olga')];
  const pending = () =>
    eventually(async () => {
      const [approval] = await collect(operator.approvals.list({ status: 'pending' }));
      return approval.id;
    });
  const history = async () => (await collect(operator.audit.export())).map(({ event_type }) => event_type);
  return { options, open, agent, operator, pending, history };
}

test('a wrapped tool runs once, after a grant from another process', async (context) => {
  const { agent, operator, pending, history } = setUp(context);
  let runs = 0;
  const result = agent.tool({ plan: 'p', name: 'refund' }, () => ++runs)({ amount: 40 });
  const id = await pending();
  expect(runs).to.equal(0);
  succeeded(await operator.approvals.grant(id));
  expect([await result, await history()]).to.deep.equal([1, ['tool_call', 'approval', 'tool_call']]);
});

test('a rule with two approvers is waited for until the second', async (context) => {
  const { agent, operator, open, pending, history } = setUp(context);
  const result = agent.checkTools({ plan: 'p', calls: [{ name: 'wire' }] });
  const id = await pending();
  succeeded(await operator.approvals.grant(id));
  succeeded(await open('omar').approvals.grant(id));
  expect((await result).ok).to.equal(true);
  expect(await history()).to.deep.equal(['tool_call', 'approval', 'approval', 'tool_call']);
});

test('one grant lets one of two equal waiting calls go', async (context) => {
  const { agent, operator, pending } = setUp(context);
  const results = [agent.checkTools(REFUND), agent.checkTools(REFUND)];
  const first = await pending();
  succeeded(await operator.approvals.grant(first));
  await Promise.race(results);
  const second = await pending();
  expect(second).not.to.equal(first);
  succeeded(await operator.approvals.deny(second));
  expect((await Promise.all(results)).map(({ ok }) => ok)).to.have.members([true, false]);
});

test("a run that is aborted stops waiting, and leaves the grant for the tool's next call", async (context) => {
  const { agent, operator, pending } = setUp(context);
  const refund = agent.tool({ plan: 'p', name: 'refund' }, () => 'ran');
  const run = new AbortController();
  const result = refund({ amount: 40 }, { abortSignal: run.signal });
  const id = await pending();
  run.abort();
  succeeded(await operator.approvals.grant(id));
  expect(await result).to.have.nested.property('error.approval_id', id);
  expect(await refund({ amount: 40 })).to.equal('ran');
});

test("a check's own wait wins over the policy's, and closing ends a wait", async (context) => {
  const { agent } = setUp(context);
  const refusal = ['error.code', 'confirmation_required'] as const;
  expect(await agent.checkTools({ ...REFUND, wait_seconds: 0 })).to.have.nested.property(...refusal);
  const result = agent.checkTools(REFUND);
  await agent.close();
  expect(await result).to.have.nested.property(...refusal);
});

test('tool.check waits over RPC', async (context) => {
  const { options, operator, pending } = setUp(context);
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = closing(context, await serve({ ...options, port: 0, log }));
  const { key } = succeeded(await operator.keys.create({ name: 'ann', role: 'agent' }));
  const response = rpc(server.url, key, 'tool.check', REFUND);
  succeeded(await operator.approvals.grant(await pending()));
  expect((await response).result).to.deep.equal({ allowed: true });
  const correction = { hold_id: 'hold_1', cost: 0, reason: 'Mine' };
  expect((await rpc(server.url, key, 'charge.correct', correction)).error.data.code).to.equal('forbidden');
});

test('calls in two processes take turns at one budget, and never hold more than it', async (context) => {
  const { agent, operator, history } = setUp(context);
  let [running, most] = [0, 0];
  const call = (engine: typeof agent) =>
    engine.call({ plan: 'p', model: 'any', worst_case: '0.40' }, async ({ report }) => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 5));
      running--;
      report({ cost: '0.01' });
    });
  const results = await Promise.all(
    Array.from({ length: 12 }, (_, index) => call(index % 2 ? agent : operator)),
  );
  expect(results.filter(({ ok }) => ok)).to.have.length(12);
  expect(most).to.be.at.most(2);
  expect(await history()).to.have.length(24);
});
