import type { Limits } from '../../core/limits.js';
import type { PolicyRule } from '../coverage/rules.js';
import type { ScenarioPolicy } from '../scenario-policy.js';
import { valueAt } from '../value-at.js';
import { gateMutants } from './gates.js';
import { costMutants, customMutants, patternMutants } from './guards.js';
import { budgetMutants, confirmationMutants, limitMutants } from './limits.js';
import { describerMutants, followUpMutants, preservationMutants, transcriberMutants } from './media.js';
import type { Mutant } from './mutant.js';
import { requirementMutants, tierMutants } from './tiers.js';

/** The ways to weaken one rule, less those that could not alter any decision. */
export function mutantsOf(base: ScenarioPolicy, rule: PolicyRule, limits: Limits): Mutant[] {
  const { policy, source } = base;
  const { at } = rule;
  const written = valueAt(source.document, at);
  switch (rule.kind) {
    case 'gate rule':
      return gateMutants(base, at, rule.gate, rule.index, limits);
    case 'tier':
    case 'requirement': {
      const tier = policy.routing.tiers.get(rule.tier);
      if (!tier) return [];
      return rule.kind === 'tier'
        ? tierMutants(policy, at, tier, written)
        : requirementMutants(at, tier, rule.requirement);
    }
    case 'guard':
      if (rule.guard === 'cost') return costMutants(policy, at);
      if (rule.guard === 'data_policy') return patternMutants(policy, at);
      return customMutants(policy, at, rule.guard, valueAt(written, ['when']));
    case 'limit':
      return limitMutants(policy, at, rule.limit);
    case 'confirmation':
      return confirmationMutants(policy, at, rule.tool);
    case 'budget':
      return budgetMutants(at, rule.budget, rule.limit);
    case 'preserve_all':
      return preservationMutants(policy, at);
    case 'transcribe_model':
      return transcriberMutants(policy, at);
    case 'describe_tier':
      return describerMutants(policy, at);
    case 'follow-up':
      return followUpMutants(policy, at, rule.index);
  }
}
