import { Writable } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { createHoldpoint } from '../../src/app/holdpoint.js';
import { serveContext } from '../../src/app/serve-context.js';
import { createWorker } from '../../src/modules/tasks/worker.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { isAlwaysDenied } from '../../src/core/tools/rules.js';
import { checkPolicy } from '../../src/policy/check.js';
import { openMemoryStore } from '../../src/stores/memory.js';
import { succeeded } from '../../src/testing/expect.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { eventsIn, jsonHeaders, rpc, send } from '../server/support/client.js';
import { closing } from '../support/scratch.js';

const conditions = fc.constantFrom(
  {},
  { args: { amount: 'double' }, when: 'args.amount > 100' },
  { args: { amount: { type: 'int', default: 0 } }, when: 'args.amount < 200' },
  { after: 'fetch' },
  { more_than: 1 },
  { args: { amount: { type: 'string', default: '' } }, more_than: 1, per: 'args.amount' },
  { runs: ['git push', 'ls'] },
);
const effects = fc.constantFrom(
  { decision: 'allow' },
  { decision: 'ask' },
  { decision: 'ask', approvers: 2 },
  { decision: 'deny' },
);
const rule = fc.tuple(fc.constantFrom('pay', 'p*', '*', ['fetch', 'pay']), conditions, effects);
const call = fc.record({
  name: fc.constantFrom('pay', 'Pay', 'mcp__bank__pay', 'fetch', 'other'),
  arguments: fc.record({
    amount: fc.constantFrom(5, 100, 100.5, '150', null),
    command: fc.constantFrom('ls', 'ls; git push', 'rm x', '$X'),
  }),
});
const cases = fc
  .record({
    default: fc.constantFrom('allow', 'allow', 'ask', 'deny'),
    rules: fc.array(rule, { minLength: 2, maxLength: 4 }).map((rules) =>
      rules.map(([tool, when, effect], index) => ({
        name: `r${index}`,
        tool,
        ...when,
        ...effect,
        message: `Rule ${index}.`,
      })),
    ),
    replies: fc.array(fc.array(call, { minLength: 1, maxLength: 2 }), { minLength: 3, maxLength: 4 }),
  })
  .chain((given) =>
    fc.record({
      given: fc.constant(given),
      orders: fc.infiniteStream(fc.shuffledSubarray(given.rules, { minLength: given.rules.length })),
    }),
  );

const verdictIn = (error) =>
  error
    ? { code: error.code, rule: error.rule, ...error.details, approvals: undefined, pending: undefined }
    : { code: 'allowed' };

it('gives one verdict, whatever the order of the rules and whichever the door', async (test) => {
  const provider = closing(test, await startScriptedProvider());
  const base = {
    providers: {
      main: { api: 'openai', base_url: provider.url },
      claude: { api: 'anthropic', base_url: provider.url },
    },
    models: { atlas: { provider: 'main' }, sonata: { provider: 'claude' } },
  };
  const store = openMemoryStore();
  let policy = checkPolicy({ document: base }).policy;
  const context = () => ({
    policy,
    store,
    clock: { now: () => 1e12 },
    limits: DEFAULT_LIMITS,
    caller: { name: 'test' },
  });
  const engine = createHoldpoint(context);
  const { key } = succeeded(await engine.keys.create({ name: 'agent', role: 'agent' }));
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const { url } = closing(test, await serveContext(context, { port: 0, env: {}, log }));

  let sent = 0;
  const gateway = (path, model, stream) => async (plan, tools) => {
    provider.script({ tools });
    const content = `Request ${sent++}`;
    const prompt =
      path === 'responses' ? { input: content } : { max_tokens: 9, messages: [{ role: 'user', content }] };
    const headers = jsonHeaders(key, { 'x-holdpoint-plan': plan });
    const { text } = await send(url, {
      path: `/v1/${path}`,
      headers,
      body: JSON.stringify({ model, stream, ...prompt }),
    }).ended;
    return (stream ? eventsIn(text).at(-1).data : JSON.parse(text)).error;
  };
  const library = async (plan, calls) => (await engine.checkTools({ plan, calls })).error;
  const doors = {
    library,
    rpc: async (plan, calls) => (await rpc(url, key, 'tool.check', { plan, calls })).error?.data,
    chat: gateway('chat/completions', 'atlas', false),
    'chat stream': gateway('chat/completions', 'atlas', true),
    'responses stream': gateway('responses', 'atlas', true),
    messages: gateway('messages', 'sonata', false),
    'messages stream': gateway('messages', 'sonata', true),
    async task(plan, calls) {
      let error = { code: 'the task did not run' };
      succeeded(await engine.tasks.add([{ prompt: 'Work.', model: 'atlas', plan_id: plan }]));
      async function run({ plan_id }) {
        error = await library(plan_id, calls);
        return 'Done.';
      }
      await createWorker(context, { run }).runDue();
      return error;
    },
  };

  const codes = new Set();
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(cases, async ({ given, orders }) => {
      let expected;
      for (const [door, ask] of Object.entries(doors)) {
        // A count with `per` spans all plans, so each door has rules of its own names.
        const plan = `run${runs++}_`;
        const rules = orders.next().value.map((each) => ({ ...each, name: plan + each.name }));
        policy = checkPolicy({ document: { ...base, tools: { default: given.default, rules } } }).policy;
        const verdicts = [];
        for (const calls of given.replies) {
          const verdict = verdictIn(await ask(plan, calls));
          if (calls.some((each) => isAlwaysDenied(policy, each, [])))
            expect(verdict.code).to.be.oneOf(['tool_denied', 'rule_error']);
          codes.add(verdict.code);
          verdicts.push(JSON.stringify(verdict).replaceAll(plan, ''));
        }
        expect(verdicts, door).to.deep.equal((expected ??= verdicts));
      }
    }),
    { seed: 13, numRuns: 20, endOnFailure: true },
  );
  expect([...codes]).to.have.members(['allowed', 'confirmation_required', 'tool_denied', 'rule_error']);
});
