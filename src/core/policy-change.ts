import type { Audited } from './audit/event.js';
import type { Policy, PolicyStamp } from './policy.js';
import { CONFIRMATIONS_RULE, DEFAULT_RULE } from './tools/rules.js';

/** A reload that dropped something. Its own stamp is that of the new policy. */
export type PolicyReloaded = Audited<
  'policy_reloaded',
  'allowed',
  { readonly dropped: readonly string[]; readonly previous: PolicyStamp }
>;

function safeguardsOf({ rules, limits, tools, guardrails, guards }: Policy): string[] {
  return [
    ...rules.map(({ path }) => path),
    ...limits.map(({ at }) => at.join('.')),
    ...(tools.default === 'allow' ? [] : [DEFAULT_RULE]),
    ...(guards.consent === 'operator' ? ['guards.consent'] : []),
    ...(guardrails?.required_confirmations ?? []).map((tool) => `${CONFIRMATIONS_RULE}: ${tool}`),
  ];
}

/** The rules and limits that `after` no longer has, by the names that refusals give them. */
export function droppedSafeguards(before: Policy, after: Policy): string[] {
  const kept = new Set(safeguardsOf(after));
  return [...new Set(safeguardsOf(before))].filter((name) => !kept.has(name));
}
