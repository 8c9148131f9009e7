import { it } from 'node:test';
import { expect } from 'chai';
import { PLAN_LIMITS } from '../../src/core/plans/guardrails.js';
import { isPartOfSetting, mutatorOf, VALUES } from '../../src/review/mutation/keys.js';
import { keyAt } from '../../src/review/schema-keys.js';
import { POLICY_KEYS } from '../support/policy-keys.js';

const IN_A_RULE = /^(model_rules|tools\.rules|guards\.custom|gates\.\*\.rules)\./;
const isLimit = (key) =>
  key.startsWith('budgets.*.max_') || PLAN_LIMITS.some((limit) => key === `guardrails.${limit.key}`);

// Rules and limits are compared and weakened whatever their keys are.
const OTHER_KEYS = POLICY_KEYS.filter((key) => !IN_A_RULE.test(key) && !isLimit(key));

it('has words for a change to each key of the policy', () => {
  const WORDED_BY_DIFF =
    /^(catalogs|guardrails\.(repeat_exempt|required_confirmations)|gates\.\*\.grants\..*)$/;
  const isWorded = (key) =>
    key.split('.').some((_, index, steps) => {
      const { noun, entry, items, ignored } = keyAt(steps.slice(0, index + 1));
      return (noun && !entry) || items || ignored;
    });
  const unworded = OTHER_KEYS.filter((key) => !WORDED_BY_DIFF.test(key) && !isWorded(key));
  expect(unworded, 'keys whose schema needs a noun').to.deep.equal([]);
});

it('weakens each key of the policy, or says why not', () => {
  const astray = OTHER_KEYS.filter((pattern) => {
    const key = keyAt(pattern.split('.'));
    return !key.untried && !mutatorOf(key) && !isPartOfSetting(key);
  });
  expect(astray, 'keys that need a mutator, or "untried" in their schema').to.deep.equal([]);
});

it('has no mutator for a key that the policy lacks', () => {
  expect(VALUES.filter(([keys]) => !POLICY_KEYS.some((key) => keys.test(key)))).to.deep.equal([]);
});
