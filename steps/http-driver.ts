import { Writable } from 'node:stream';
import type { Context } from '../src/engine/context.js';
import { createHoldpoint } from '../src/app/holdpoint.js';
import { replay } from '../src/engine/replay/replay.js';
import { runAdmittedCall } from '../src/gateway/self-reported.js';
import { openMemoryStore } from '../src/stores/memory.js';
import type { Store } from '../src/engine/store.js';
import type { Driver, DriverSetup } from '../src/testing/driver.js';
import { succeeded } from '../src/testing/expect.js';
import { createWorker } from '../src/app/worker.js';
import { rpc } from '../test/server/support/client.js';

const PAGE = 1000;
const REFUSED = -32000;
const INVALID_PARAMS = -32602;

async function startServer(context: () => Context) {
  const { serveContext } = await import('../src/app/serve-context.js');
  const { key } = succeeded(
    await createHoldpoint(context).keys.create({ name: 'scenario', role: 'operator' }),
  );
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  return { key, server: await serveContext(context, { port: 0, env: {}, log }) };
}

/** Reaches the engine through `POST /rpc`, on a server that has the scenario's policy, clock and store. */
export function httpDriver({ policy, clock, limits }: DriverSetup, store: Store): Driver {
  const context = () => ({ policy: policy(), store, clock, limits, caller: { name: 'server' } });
  let started: ReturnType<typeof startServer> | undefined;

  const operators = new Map<string, string>();
  async function keyOf(name: string) {
    const { keys } = createHoldpoint(context);
    if (!operators.has(name))
      operators.set(name, succeeded(await keys.create({ name, role: 'operator' })).key);
    return operators.get(name);
  }

  async function ask(method: string, params?: unknown, operator?: string) {
    started ??= startServer(context);
    const { server, key } = await started;
    const { result, error } = await rpc(server.url, operator ? await keyOf(operator) : key, method, params);
    if (!error) return { ok: true, value: result } as const;
    if (error.code === REFUSED || error.code === INVALID_PARAMS)
      return { ok: false, error: error.data } as const;
    throw new Error(`${method} failed: ${JSON.stringify(error)}`);
  }

  const valueOf = async (method: string, params?: unknown) => succeeded(await ask(method, params));

  async function unwrapped(method: string, params: unknown, unwrap: (result) => unknown) {
    const outcome = await ask(method, params);
    return outcome.ok ? { ok: true, value: unwrap(outcome.value) } : outcome;
  }

  async function* each(method: string, params: object = {}) {
    for (let offset = 0; ; offset += PAGE) {
      const page = await valueOf(method, { ...params, offset, limit: PAGE });
      yield* page;
      if (page.length < PAGE) return;
    }
  }

  /** The library's own wrapper, with the server admitting and settling. */
  async function call(input, run) {
    const admitted = await ask('call.admit', input);
    if (!admitted.ok) return admitted;
    const { hold_id } = admitted.value;
    return runAdmittedCall(admitted.value, run, ({ released, ...report }) =>
      released ? valueOf('call.release', { hold_id }) : valueOf('call.settle', { hold_id, ...report }),
    );
  }

  return {
    preflight: (gate, inputs) => valueOf('preflight', { gate, ...inputs }),
    startPlan: (gate, start, inputs) => valueOf('preflight', { gate, ...inputs, start }),
    route: (request) => valueOf('route', request),
    cost: (model, usage) => unwrapped('cost', { model, usage }, ({ cost }) => cost),
    plans: {
      load: (id, metadata) => ask('plan.load', { id, metadata }),
      set: (id, guardrails) => ask('plan.set', { id, guardrails }),
      export: (id) => ask('plan.export', { id }),
      show: (id) => ask('plan.show', { id }),
      list: () => each('plan.list'),
      stop: (id) => ask('plan.stop', { id }),
    },
    call,
    calls: {
      admit: (input) => ask('call.admit', input),
      settle: (hold_id, report) => ask('call.settle', { hold_id, ...report }),
      release: (hold_id) => ask('call.release', { hold_id }),
      renew: (hold_id) => ask('call.renew', { hold_id }),
    },
    spend: (query) => ask('spend', query),
    budgets: { list: () => each('budget.list') },
    charges: {
      list: () => each('charge.list'),
      correct: (hold_id, correction) => ask('charge.correct', { hold_id, ...correction }),
    },
    checkTools: (input) => unwrapped('tool.check', input, () => null),
    approvals: {
      list: (filter) => each('approval.list', filter),
      grant: (id, { operator, ...options } = {}) => ask('approval.grant', { id, ...options }, operator),
      deny: (id, { operator } = {}) => ask('approval.deny', { id }, operator),
    },
    audit: {
      verify: (heads) => valueOf('audit.verify', { heads }),
      heads: () => each('audit.heads'),
      export: (plan, range) => each('audit.export', { plan, ...range }),
      refusals: () => createHoldpoint(context).audit.refusals(),
    },
    prune: (options) => createHoldpoint(context).prune(options),
    sessions: {
      create: (input) => ask('session.create', input),
      get: (input) => ask('session.get', input),
      pick: (input) => ask('config.set', { key: 'model', ...input }),
      startTurn: (input) => ask('turn.start', input),
      endTurn: (input) => ask('turn.end', input),
    },
    tasks: {
      add: (tasks) => ask('task.add', { tasks }),
      dryRun: (tasks, options) => ask('task.add', { tasks, dry_run: true, ...options }),
      list: (filter) => each('task.list', filter),
      show: (id) => ask('task.show', { id }),
      cancel: (id) => ask('task.cancel', { id }),
      retry: (id) => ask('task.retry', { id }),
    },
    // The outbox is not on RPC.
    webhooks: createHoldpoint(context).webhooks,
    // Workers reach the store themselves, in production too.
    worker: (options) => createWorker(context, options),
    replay: (options) => replay(context(), openMemoryStore(), options),
    async close() {
      await (await started)?.server.close();
      await store.close();
    },
  } as Driver;
}
