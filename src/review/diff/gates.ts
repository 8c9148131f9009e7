import { NO_INPUTS } from '../../core/gates/inputs.js';
import { PLAN_LIMITS } from '../../core/plans/guardrails.js';
import { A_MOST, type KeyFacts } from '../../policy/key-facts.js';
import { sameExpression } from '../trials/boundaries.js';
import { gateIn, startedByDefault } from '../trials/gates.js';
import { exampleOf, SIDES } from '../trials/trial.js';
import { type Difference, type Judge, naming, type PolicyChange } from './change.js';
import { amount, changed } from './judges.js';

export function inputDefault(difference: Difference, { noun = '' }: KeyFacts): PolicyChange[] {
  const { at, policies, limits } = difference;
  const subject = naming(noun, at);
  // With no default, a run that leaves the input out is refused.
  if (difference.after === undefined) return changed(difference, subject, 'tighter');
  const gates = {
    before: gateIn(policies.before, String(at[1])),
    after: gateIn(policies.after, String(at[1])),
  };
  const started = startedByDefault(gates, at.slice(2, 4).join('.'), limits);
  if (!started) return changed(difference, subject);
  const example = exampleOf(started.trial, started.sample);
  return changed(difference, subject, 'looser').map((change) => ({ ...change, example }));
}

export function expression(difference: Difference, subject: string): PolicyChange[] {
  const [before, after] = SIDES.map((side) => {
    const value = difference[side];
    return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
  });
  const isSame = before !== undefined && after !== undefined && sameExpression(before, after);
  return isSame ? [] : changed(difference, naming(subject, difference.at));
}

/** A grant replaces the policy's guardrail, which is therefore what a plan gets without one. */
export const grant: Judge = (difference) => {
  const { at, policies } = difference;
  const key = at.slice(3).join('.');
  const subject = `The ${key} that the gate {1} grants`;
  const limit = PLAN_LIMITS.find((each) => each.key === key);
  const grants = SIDES.map((side) => policies[side].gates.get(String(at[1]))?.grants.get(key));
  if (!limit || grants.some((granted) => granted && granted.reads.length > 0))
    return expression(difference, subject);
  const [before, after] = SIDES.map(
    (side, index) => grants[index]?.evaluate(NO_INPUTS) ?? limit.valueIn(policies[side].guardrails ?? {}),
  );
  if (before === after) return [];
  return amount({ ...difference, before, after }, naming(subject, at), A_MOST, limit.unit === 'dollars');
};
