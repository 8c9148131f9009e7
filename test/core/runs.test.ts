import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { Draft } from '../../src/core/decision.js';
import { idSchema } from '../../src/core/input.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { openLineage } from '../../src/core/plans/open.js';
import { planOfRun } from '../../src/core/plans/runs.js';
import { loadPolicy } from '../../src/app/configure.js';

fc.configureGlobal({ seed: 20260302, numRuns: 100 });

const text = fc.oneof(
  fc.constantFrom('a', 'b', 'a:b', 'a/b', 'x'.repeat(64), '\ud800', '\ud801'),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 80, size: 'max' }),
);
const asker = fc.tuple(fc.option(text, { freq: 3 }), text, fc.option(text, { nil: undefined, freq: 3 }));
const planOf = ([key, id, agent]) =>
  planOfRun(key === null ? { name: 'cli' } : { name: key, role: 'agent' }, { id, agent }).plan;

it('gives each key, run and subagent a valid plan id of its own', () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(asker, { selector: (each) => JSON.stringify(each), size: 'medium' }),
      (askers) => {
        const plans = askers.map(planOf);
        return (
          new Set(plans).size === plans.length && plans.every((plan) => idSchema.safeParse(plan).success)
        );
      },
    ),
  );
});

it("opens a subagent's missing ancestors, and leaves an open plan where it is", () => {
  const caller = { name: 'dev', role: 'agent', plan: 'team' } as const;
  const scope = { caller, policy: loadPolicy({ document: {} }), limits: DEFAULT_LIMITS, now: 0, modules: [] };
  const plans = new Map();
  const draft = new Draft(scope, {
    get: (_, id) => plans.get(id),
    put: (_, plan) => plans.set(plan.id, plan),
  });
  function lineageOf(run) {
    const opened = openLineage(scope, draft, planOfRun(caller, { id: 's', ...run }));
    if (!opened.ok) throw new Error(opened.error.message);
    for (const event of opened.value.events) draft.emit(event);
    return opened.value.lineage.map(({ id }) => id);
  }
  const second = ['run:dev:s/b', 'run:dev:s/a', 'run:dev:s', 'team'];
  expect(lineageOf({ agent: 'b', parent_agent: 'a' })).to.eql(second);
  expect(lineageOf({})).to.eql(['run:dev:s', 'team']);
  expect(lineageOf({ agent: 'b' })).to.eql(second);
  expect(lineageOf({ agent: 'c', parent_agent: 'b' })).to.eql(['run:dev:s/c', ...second]);
});
