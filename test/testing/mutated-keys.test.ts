import { it } from 'node:test';
import { expect } from 'chai';
import { isKey } from '../../src/testing/key-pattern.js';
import { MUTATED, MUTATED_WITH_RULE, NOT_TRIED } from '../../src/review/mutation/keys.js';
import { covers, POLICY_KEYS } from '../support/policy-keys.js';

const ROWS = [...MUTATED_WITH_RULE, ...Object.keys(MUTATED), ...Object.values(NOT_TRIED).flat()];

it('has each key of the policy in exactly one table: mutated, or not tried', () => {
  const astray = POLICY_KEYS.filter((key) => ROWS.filter((row) => isKey(row, key.split('.'))).length !== 1);
  expect(astray, 'keys to add to src/testing/mutation/keys.ts').to.deep.equal([]);
});

it('has no row for a key that the policy lacks', () => {
  expect(ROWS.filter((row) => !POLICY_KEYS.some((key) => covers(row, key)))).to.deep.equal([]);
});
