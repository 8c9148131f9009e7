import type { Rule } from '../../core/rules/rule.js';
import { GATE_RULES } from './gates.js';
import { CUSTOM_GUARDS } from './guards.js';
import { MODEL_RULES } from './models.js';
import { TOOL_RULES } from './tools.js';
import type { RuleKind } from './trial.js';

/**
 * How to try a rule that a policy writes as an item of a list. Any other rule is lowered from a key, such as
 * `guards.cost`, and is compared and weakened as that key.
 */
export function kindOf(rule: Rule): RuleKind<Rule> | undefined {
  if (rule.subject === 'candidate' || typeof rule.at.at(-1) !== 'number') return undefined;
  return { run: GATE_RULES, model: MODEL_RULES, pick: CUSTOM_GUARDS, tool: TOOL_RULES }[rule.subject];
}
