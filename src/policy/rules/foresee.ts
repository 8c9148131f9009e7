// Judges a tool rule before the call is made, as far as that can be done.
import type { ToolRule } from '../../core/rules/rule.js';
import { RuleError } from '../cel/rule-error.js';
import { type Fields, labelFields } from '../cel/scope.js';
import type { Testable } from './lower.js';
import type { ToolCase } from './tool-conditions.js';

// CEL passes over an error where the rest decides, so `false && args.amount > 5` is still false.
const UNKNOWN_ARGUMENTS: Fields = {
  get() {
    throw new RuleError('the arguments are not known yet');
  },
};

export function foresightOf(conditions: readonly Testable<ToolCase>[]): ToolRule['foresee'] {
  return (inputs, unknown) => {
    const { call, labels, key, now } = inputs;
    const tool = unknown.includes('tool') ? undefined : call.name;
    const values = { args: UNKNOWN_ARGUMENTS, labels: labelFields(labels), tool, key, now };
    const isUnknown = (input: string): boolean => input.startsWith('args.') || unknown.includes(input);
    const answers = conditions.map(({ shorthand, reads, test }) => {
      if (shorthand && reads.some(isUnknown)) return undefined;
      try {
        const answer = test({ inputs, args: new Map(), values });
        return typeof answer === 'boolean' ? answer : answer.applies;
      } catch {
        return undefined;
      }
    });
    if (answers.includes(false)) return false;
    return answers.includes(undefined) ? undefined : true;
  };
}
