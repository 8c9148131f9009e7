import { AsyncLocalStorage } from 'node:async_hooks';
import { describe, it, type TestContext } from 'node:test';
import { type Context, context, type ContextManager, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { expect } from 'chai';
import { type Holdpoint, openHoldpoint } from '../../src/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing } from '../support/scratch.js';
import { spansIn, startReceiver } from './receiver.js';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const PARENT = '00f067aa0ba902b7';
const TRACEPARENT = `00-${TRACE}-${PARENT}-01`;

const document = {
  models: { atlas: { price: { input: 3, output: 15 } } },
  budgets: { company: { max_cost: 1, when: true } },
};
const search = (holdpoint: Holdpoint) =>
  holdpoint.checkTools({ plan: 'monday', calls: [{ name: 'search' }] });

/** What a collector has once a program has done `work` and closed the library. */
async function exported(test: TestContext, more: object, work: (holdpoint: Holdpoint) => Promise<unknown>) {
  const collector = closing(test, await startReceiver());
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_TIMEOUT: '60000', ...more };
  const holdpoint = openHoldpoint({ policy: { document }, store: 'memory', env });
  await work(holdpoint);
  await holdpoint.close();
  return spansIn(collector);
}

/** As a program's own OpenTelemetry set-up does. */
function keepActiveSpans(test: TestContext): void {
  const storage = new AsyncLocalStorage<Context>();
  const manager: ContextManager = {
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active, run, self, ...given) => storage.run(active, () => run.call(self, ...given)),
    bind: (_active, target) => target,
    enable: () => manager,
    disable: () => manager,
  };
  context.setGlobalContextManager(manager);
  test.after(() => context.disable());
}

describe('spans with no server', () => {
  it('join the span in TRACEPARENT, and tell a charge from a refusal', async (test) => {
    const spans = await exported(test, { TRACEPARENT }, async ({ calls }) => {
      const call = { plan: 'monday', model: 'atlas', worst_case: 0.75 };
      await calls.settle(succeeded(await calls.admit(call)).hold_id, { cost: 0.5 });
      await calls.admit(call);
    });
    expect(spans).to.have.length(2);
    const joined = { name: 'chat atlas', traceId: TRACE, parentSpanId: PARENT };
    expect(spans[0]).to.include({ ...joined, 'holdpoint.cost_dollars': 0.5 });
    expect(spans[1]).to.include({
      ...joined,
      'holdpoint.decision': 'denied',
      'holdpoint.rule': 'budgets.company.max_cost',
      'error.type': 'budget_exhausted',
    });
  });

  it('join the span that is active for each of two checks that commit together', async (test) => {
    keepActiveSpans(test);
    const parents = ['1111111111111111', '2222222222222222'];
    const within = (spanId: string) =>
      trace.setSpanContext(ROOT_CONTEXT, { traceId: TRACE, spanId, traceFlags: 1 });
    const spans = await exported(test, { TRACEPARENT }, (holdpoint) =>
      Promise.all(parents.map((spanId) => context.with(within(spanId), () => search(holdpoint)))),
    );
    expect(spans.map(({ parentSpanId }) => parentSpanId)).to.have.members(parents);
  });

  for (const [off, env] of Object.entries({
    'the SDK is disabled': { OTEL_SDK_DISABLED: 'true' },
    'the exporter is none': { OTEL_TRACES_EXPORTER: 'none' },
    "the caller's trace is not sampled": { TRACEPARENT: TRACEPARENT.replace(/01$/, '00') },
  }))
    it(`are not sent when ${off}`, async (test) => {
      expect(await exported(test, env, search)).to.deep.equal([]);
    });
});
