import { BUDGET_LIMITS } from '../../core/budgets/budget.js';
import type { Path } from '../../core/faults.js';
import type { Policy } from '../../core/policy.js';
import type { ToolRule } from '../../core/tools/rules.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { valueAt } from '../../testing/value-at.js';

const MEDIA_SETTINGS = ['preserve_all', 'transcribe_model', 'transcribe_video', 'describe_tier'] as const;

/** One thing in a policy that can refuse, warn or choose. */
export type PolicyRule = {
  readonly at: Path;
  /** For a rule in a list that has a name, the path that refusals give it. */
  readonly path?: string;
} & (
  | { readonly kind: 'gate rule'; readonly gate: string; readonly index: number }
  | { readonly kind: 'tier'; readonly tier: string }
  | { readonly kind: 'own models'; readonly tier: string }
  | { readonly kind: 'model rule'; readonly index: number }
  | { readonly kind: 'operator consent' }
  | { readonly kind: 'requirement'; readonly tier: string; readonly requirement: string }
  | { readonly kind: 'guard'; readonly guard: 'cost' | 'data_policy' | number }
  | { readonly kind: 'limit'; readonly limit: number | string }
  | { readonly kind: 'confirmation' | 'exemption'; readonly tool: string }
  | { readonly kind: 'tool rule'; readonly rule: ToolRule }
  | { readonly kind: 'tool default' }
  | { readonly kind: 'budget'; readonly budget: string; readonly key: (typeof BUDGET_LIMITS)[number] }
  | { readonly kind: 'threshold'; readonly budget: string; readonly percent: number }
  | { readonly kind: 'receiver'; readonly index: number }
  | { readonly kind: (typeof MEDIA_SETTINGS)[number] }
  | { readonly kind: 'follow-up'; readonly index: number }
);

function tierRules({ routing }: Policy): PolicyRule[] {
  return [...routing.tiers].flatMap(([tier, { requires }]): PolicyRule[] => {
    const at = ['routing', 'tiers', tier];
    const requirements = Object.entries(requires).flatMap(([requirement, wanted]): PolicyRule | [] =>
      wanted ? { kind: 'requirement', at: [...at, 'requires', requirement], tier, requirement } : [],
    );
    return [{ kind: 'tier', at, tier }, ...requirements];
  });
}

function modelRules({ model_rules, routing, guards }: Policy): PolicyRule[] {
  const rules = model_rules.map(({ name }, index): PolicyRule => ({
    kind: 'model rule',
    at: ['model_rules', index],
    path: `model_rules.${name}`,
    index,
  }));
  for (const [tier, { use_worker_default }] of routing.tiers)
    if (!use_worker_default)
      rules.push({ kind: 'own models', at: ['routing', 'tiers', tier, 'use_worker_default'], tier });
  if (guards.consent === 'operator') rules.push({ kind: 'operator consent', at: ['guards', 'consent'] });
  return rules;
}

function guardRules({ guards: { cost, data_policy, custom } }: Policy): PolicyRule[] {
  const present = [
    ...((cost?.input_above ?? cost?.output_above) === undefined ? [] : (['cost'] as const)),
    ...(data_policy?.model_patterns.length || data_policy?.label ? (['data_policy'] as const) : []),
    ...custom.keys(),
  ];
  return present.map((guard) => ({
    kind: 'guard',
    at: typeof guard === 'number' ? ['guards', 'custom', guard] : ['guards', guard],
    guard,
  }));
}

function guardrailRules({ guardrails }: Policy): PolicyRule[] {
  const { call_caps = {}, required_confirmations: tools = [], repeat_exempt, ...limits } = guardrails ?? {};
  const under = (parent: Path, values: Record<string, number | string | undefined>): PolicyRule[] =>
    Object.entries(values).flatMap(([key, limit]): PolicyRule | [] =>
      limit === undefined ? [] : { kind: 'limit', at: [...parent, key], limit },
    );
  return [
    ...under(['guardrails'], limits),
    ...under(['guardrails', 'call_caps'], call_caps),
    ...[...new Set(tools)].map((tool): PolicyRule => ({
      kind: 'confirmation',
      at: ['guardrails', 'required_confirmations', tools.indexOf(tool)],
      tool,
    })),
  ];
}

function toolRules({ tools, guardrails }: Policy): PolicyRule[] {
  const { max_repeats, max_cycles, repeat_exempt = [] } = guardrails ?? {};
  const exempt = (max_repeats ?? max_cycles) === undefined ? [] : repeat_exempt;
  return [
    ...tools.rules.map((rule, index): PolicyRule => ({
      kind: 'tool rule',
      at: ['tools', 'rules', index],
      path: rule.path,
      rule,
    })),
    ...(tools.default === 'allow' ? [] : [{ kind: 'tool default', at: ['tools', 'default'] } as const]),
    ...exempt.map((tool, index): PolicyRule => ({
      kind: 'exemption',
      at: ['guardrails', 'repeat_exempt', index],
      tool,
    })),
  ];
}

/** Each limit of a budget is a rule. The one on money goes by the budget's own path. */
function budgetRules({ budgets }: Policy): PolicyRule[] {
  return [...budgets].flatMap(([budget, limits]) =>
    BUDGET_LIMITS.filter((key) => limits[key] !== undefined).map((key): PolicyRule => ({
      kind: 'budget',
      at: ['budgets', budget, ...(key === 'max_cost' ? [] : [key])],
      budget,
      key,
    })),
  );
}

/** No scenario can have a policy refused, or see an alert that nobody is told of. So those are not counted. */
function notifyRules({ budgets, notify }: Policy): PolicyRule[] {
  const isHeard = notify.some(({ events }) => events.includes('budget.alert'));
  const thresholds = [...(isHeard ? budgets : [])].flatMap(([budget, { alert_at_percent = [] }]) =>
    alert_at_percent.map((percent, index): PolicyRule => ({
      kind: 'threshold',
      at: ['budgets', budget, 'alert_at_percent', index],
      budget,
      percent,
    })),
  );
  const receivers = notify.flatMap(({ events }, index): PolicyRule | [] =>
    events.some((event) => event !== 'policy.refused')
      ? { kind: 'receiver', at: ['notify', index], index }
      : [],
  );
  return [...thresholds, ...receivers];
}

/** A setting that is left to its default is not a rule: it has no line in the policy. */
function mediaRules({ media }: Policy, document: unknown): PolicyRule[] {
  const written = MEDIA_SETTINGS.filter((kind) => (valueAt(document, ['media', kind]) ?? null) !== null);
  return [
    ...written.map((kind) => ({ kind, at: ['media', kind] })),
    ...media.follow_up.map((_, index): PolicyRule => ({
      kind: 'follow-up',
      at: ['media', 'follow_up', index],
      index,
    })),
  ];
}

/** Leaves out settings that restrict nothing, such as `vision: false` or a budget with no limit. */
export function rulesOf({ policy, source }: ScenarioPolicy): PolicyRule[] {
  return [
    ...tierRules(policy),
    ...modelRules(policy),
    ...guardRules(policy),
    ...guardrailRules(policy),
    ...toolRules(policy),
    ...budgetRules(policy),
    ...notifyRules(policy),
    ...[...policy.gates].flatMap(([gate, { rules }]) =>
      rules.map((_, index): PolicyRule => ({
        kind: 'gate rule',
        at: ['gates', gate, 'rules', index],
        gate,
        index,
      })),
    ),
    ...mediaRules(policy, source.document),
  ];
}
