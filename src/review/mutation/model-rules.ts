import type { Path } from '../../core/faults.js';
import type { Labels } from '../../core/labels.js';
import type { Limits } from '../../core/limits.js';
import { modelNamed } from '../../core/models/model.js';
import { checkModelRules, type ModelRule } from '../../core/models/rules.js';
import type { Policy } from '../../core/policy.js';
import type { Tier } from '../../core/routing/tier.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { valueAt } from '../../testing/value-at.js';
import { literalsIn } from './literals.js';
import { type DraftScenario, editedPolicy, type Mutant, policySays, quoted } from './mutant.js';

const INVENTED = 'newcomer';
const MOST_TRIED = 4096;
const MOST_DRAFTED = 10;

interface Probe {
  readonly model: string;
  readonly labels: Labels;
}

/** The models and labels at which a rule's answer is likely to change. */
function probesFor({ models, labels }: Policy, rule: ModelRule, texts: readonly string[]): Probe[] {
  const reads = [...(rule.when?.reads ?? []), ...rule.require.reads];
  const values = [...new Set([...texts, 'other', ''])];
  let probes = [...new Set([...models.declared, ...texts, INVENTED])]
    .filter(Boolean)
    .map((model): Probe => ({ model, labels: {} }));
  for (const name of labels.filter((label) => reads.includes(`labels.${label}`))) {
    const labelled = (probe: Probe): Probe[] =>
      values.map((value) => ({ ...probe, labels: { ...probe.labels, [name]: value } }));
    probes = probes.flatMap(labelled).slice(0, MOST_TRIED);
  }
  return probes;
}

function forbidding(name: string, { model, labels }: Probe): DraftScenario {
  return [
    ...Object.entries(labels).flatMap(([label, value]) =>
      value === '' ? [] : `Given the label ${quoted(label)} is ${quoted(value)}`,
    ),
    `When the agent calls the model ${quoted(model)}`,
    `Then the model is forbidden by ${quoted(name)}`,
  ];
}

/** Removes the rule, and takes each of several values out of its `when`, such as one region of a list. */
export function modelRuleMutants(base: ScenarioPolicy, at: Path, index: number, limits: Limits): Mutant[] {
  const { policy, source } = base;
  const rule = policy.model_rules[index];
  if (!rule) return [];
  const [when, require] = ['when', 'require'].map((part) => valueAt(source.document, [...at, part]));
  if (String(when).trim() === 'false' || String(require).trim() === 'true') return [];
  const probes = probesFor(policy, rule, literalsIn(when, require).texts);
  const forbids = (one: ModelRule, { model, labels }: Probe): boolean =>
    checkModelRules({ model_rules: [one] }, modelNamed(policy, model), labels) !== undefined;
  const forbidden = probes.filter((probe) => forbids(rule, probe));
  const title = `The rule ${quoted(rule.name)} forbids a model`;
  const draftsFor = (found: readonly Probe[]) => (): DraftScenario[] =>
    (found.length > 0 ? found : probes).slice(0, MOST_DRAFTED).map((probe) => forbidding(rule.name, probe));

  const values = [...new Set(literalsIn(when).texts)];
  const narrowings = (values.length > 1 ? values : []).flatMap((text): Mutant | [] => {
    const value = String(when).replaceAll(`"${text}"`, '"(none)"').replaceAll(`'${text}'`, '"(none)"');
    const other = editedPolicy(base, [...at, 'when'], value, limits)?.policy.model_rules[index];
    if (!other || probes.some((probe) => forbids(other, probe) && !forbids(rule, probe))) return [];
    const freed = forbidden.filter((probe) => !forbids(other, probe));
    if (freed.length === 0) return [];
    const change = `no longer applied to ${quoted(text)}`;
    return {
      at: [...at, 'when'],
      value,
      change,
      title: `${title} for ${quoted(text)}`,
      drafts: draftsFor(freed),
    };
  });
  return [
    { at, change: `removed the rule ${quoted(rule.name)}`, title, drafts: draftsFor(forbidden) },
    ...narrowings,
  ];
}

export function ownModelsMutants(at: Path, tier: Tier): Mutant[] {
  const blind = Object.fromEntries([tier.model, ...tier.fallbacks].map((name) => [name, { vision: false }]));
  const context_tokens = tier.requires.min_context_tokens ?? 0;
  const able = { tool_calling: true, reasoning: true, vision: true, context_tokens };
  const draft = [
    policySays({ models: { ...blind, [INVENTED]: able } }),
    `Given the worker's default model is "${INVENTED}"`,
    'Given the task includes an image',
    `When a ${quoted(tier.name)} task is routed`,
    tier.mode === 'shadow' ? `Then it goes to ${quoted(tier.model)}` : 'Then it is blocked',
  ];
  const title = `The tier ${quoted(tier.name)} keeps its work on its own models`;
  return [{ at, change: 'removed', title, drafts: () => [draft] }];
}

export function operatorConsentMutants(at: Path): Mutant[] {
  const draft = [
    policySays({ models: { [INVENTED]: { trains_on_data: true, price: { input: 0, output: 0 } } } }),
    `Given a session on "${INVENTED}"`,
    `When the user picks "${INVENTED}" and confirms`,
    'When the agent makes a call in the session',
    'Then the call is refused with "consent_required"',
  ];
  return [{ at, change: 'removed', title: "A user's confirmation is not enough", drafts: () => [draft] }];
}
