// A coding agent knows nothing of plans, but it names its run and its subagents. Each gets a plan.
import { it } from 'node:test';
import { expect } from 'chai';
import { planOfRun } from '../../src/core/plans/runs.js';
import { collect } from '../../src/engine/collect.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor } from '../support/engine.js';

/** A call through the gateway, whose reply asks for a tool. */
const reply =
  (run, caller = { name: 'library' }) =>
  async (engine) => {
    const { plan, under } = planOfRun(caller, run);
    const admitted = await engine.admit({ plan, model: 'atlas', worst_case: 0 }, { under }, caller);
    succeeded(await engine.reply(admitted, [{ name: 'search' }]));
  };
const hook =
  (run) =>
  async ({ holdpoint }) =>
    succeeded(await holdpoint.checkTools({ run, calls: [{ name: 'edit' }] }));

const RUN = { id: 'r-1' };
const SCOUT = { ...RUN, agent: 'scout' };
const AS_CHILD = { 'run:r-1': [null, 1], 'run:r-1/scout': ['run:r-1', 1] };
const asGrandchild = (count) => ({
  'run:r-1': [null, count],
  'run:r-1/lead': ['run:r-1', count],
  'run:r-1/scout': ['run:r-1/lead', count],
});

/** What happens, and then each plan's parent and count of tool calls. */
const CASES = {
  'a run with no key is a plan by itself': [[reply(RUN)], { 'run:r-1': [null, 1] }],
  'a subagent that names no starter is a child of the run': [[reply(SCOUT)], AS_CHILD],
  'a subagent that names itself as its starter is too': [
    [reply({ ...SCOUT, parent_agent: 'scout' })],
    AS_CHILD,
  ],
  "a subagent's own subagent counts for both of those above it": [
    [reply({ ...SCOUT, parent_agent: 'lead' })],
    asGrandchild(1),
  ],
  'a subagent stays where it is when the hook does not know who started it': [
    [reply({ ...SCOUT, parent_agent: 'lead' }), hook(SCOUT)],
    asGrandchild(2),
  ],
  "two keys that use one run id have a plan each, under the key's own plan if it has one": [
    [
      reply(RUN, { name: 'first', role: 'agent' }),
      reply(RUN, { name: 'bound', role: 'agent', plan: 'nightly' }),
    ],
    { nightly: [null, 1], 'run:bound:r-1': ['nightly', 1], 'run:first:r-1': [null, 1] },
  ],
  "no run id can pass for a subagent's plan, or for another key's": [
    [reply({ id: 'r-1/scout' }), reply({ id: 'first:r-1' })],
    {
      'run:~eaf2e376b75f6ca70deaf51f1ee60347': [null, 1],
      'run:~d83d9667348264c10955f353b38647bf': [null, 1],
    },
  ],
} as const;

for (const [title, [deeds, expected]] of Object.entries(CASES)) {
  it(title, async (test) => {
    const engine = engineFor(test, {});
    for (const deed of deeds) await deed(engine);
    const plans = await collect(engine.holdpoint.plans.list());
    const found = plans.map(({ id, parent, tool_calls }) => [id, [parent, tool_calls]]);
    expect(Object.fromEntries(found)).to.eql(expected);
  });
}
