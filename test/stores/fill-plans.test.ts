import assert from 'node:assert/strict';
import { it } from 'node:test';
import { guardrailsOf, newPlan } from '../../src/core/plans/plan.js';
import { noteGrants, withoutCopy } from '../../src/stores/migrations/fill-plans.js';

const started = { event_type: 'preflight', context: { grants: { max_steps: 5 } } };
const loaded = (guardrails) => ({ event_type: 'metadata_load', context: { guardrails } });

/** The guardrails in force, under a later policy, for a format 1 plan with this trail. */
function migrated(...entries) {
  const grants = new Map();
  for (const entry of entries) noteGrants(grants, 'run', entry);
  const stored = { ...newPlan('run'), guardrails: { max_steps: 5, max_cost: '1.00' } };
  const [{ after } = { after: stored }] = withoutCopy(stored, grants);
  return guardrailsOf(after as never, { guardrails: { max_steps: 1, max_cost: '9.00' } });
}

it("keeps a gate's grants, and lets the rest follow the policy", () => {
  assert.deepEqual(migrated(started), { max_steps: 5, max_cost: '9.00' });
  assert.deepEqual(migrated(started, loaded(null)), { max_steps: 5, max_cost: '9.00' });
});

it("keeps guardrails that were loaded into a gate's plan", () => {
  assert.deepEqual(migrated(started, loaded({ max_steps: 5 })), { max_steps: 5, max_cost: '1.00' });
});
