import { hash } from 'node:crypto';
import { faultAt, formatPath, type Path, type PlacedFault } from '../core/faults.js';
import { canonicalJson } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import { modelNamed } from '../core/models/model.js';
import { checkGuardrails, type Guardrails, limitsIn } from '../core/plans/guardrails.js';
import type { Policy } from '../core/policy.js';
import { dryRunTier, type TierReport } from '../core/routing/route.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import { runGuards } from '../core/sessions/guards.js';
import { suggestion } from '../core/suggest.js';
import { pricing } from '../modules/pricing/pricing.js';
import type { Catalog } from './catalogs/catalog.js';
import { asEntry } from './catalogs/facts.js';
import type { PolicyFinding, Severity } from './diagnostic.js';
import { reviewRoutedModels } from './routed-models.js';
import { readGuards } from './rules/guards.js';
import { readNamed } from './rules/lower.js';
import { readModelRule } from './rules/models.js';
import { readTools } from './rules/tools.js';
import { policySchema } from './schema.js';
import { Member } from './section.js';
import { readApprovals } from './sections/approvals.js';
import { limitsOfBudgets, readBudgets } from './sections/budgets.js';
import { readCatalogs } from './sections/catalogs.js';
import { readGates } from './sections/gates.js';
import { readHolds } from './sections/holds.js';
import { readLabels } from './sections/labels.js';
import { readMedia } from './sections/media.js';
import { readModels } from './sections/models.js';
import { readNotify } from './sections/notify.js';
import { readProviders } from './sections/providers.js';
import { readRetention } from './sections/retention.js';
import { readRouting } from './sections/routing.js';
import { readRuns } from './sections/runs.js';
import { impossibleToolNames } from './tool-names.js';

type Reviewed = Pick<Policy, 'models' | 'routing' | 'rules' | 'media'>;

function unknownTranscriber({ media: { transcribe_model: name }, models }: Reviewed): PolicyFinding[] {
  if (name === undefined || models.find(name)) return [];
  const predicate = `is "${name}", which is in neither the policy's models nor a catalog.${suggestion(name, models.names())}`;
  return [{ severity: 'warning', ...faultAt(['media', 'transcribe_model'], 'unknown_model', predicate) }];
}

function unknownMediaTiers({ media, routing }: Reviewed): PolicyFinding[] {
  const named: [Path, string | undefined][] = media.follow_up.map(({ tier }, index) => [
    ['media', 'follow_up', index, 'tier'],
    tier,
  ]);
  named.push([['media', 'describe_tier'], media.describe_tier]);
  return named.flatMap(([at, tier = DEFAULT_TIER]) => {
    if (tier === DEFAULT_TIER || routing.tiers.has(tier) || routing.dropped.has(tier)) return [];
    const predicate = `is "${tier}", which is not under routing.tiers.${suggestion(tier, routing.tiers.keys())}`;
    return { severity: 'warning', ...faultAt(at, 'unknown_tier', predicate) };
  });
}

function unheardAlerts({ budgets, notify }: Pick<Policy, 'budgets' | 'notify'>): PolicyFinding[] {
  if (notify.some(({ events }) => events.includes('budget.alert'))) return [];
  const predicate =
    "reaches only a server's log. To tell someone, add a receiver for budget.alert under notify.";
  return [...budgets].flatMap(([name, { alert_at_percent }]) =>
    alert_at_percent
      ? { severity: 'warning', ...faultAt(['budgets', name, 'alert_at_percent'], 'no_receiver', predicate) }
      : [],
  );
}

/** Finds what is valid but will not work as its author may expect, such as a tier that no model satisfies. */
export function review(policy: Reviewed): { tiers: Record<string, TierReport>; findings: PolicyFinding[] } {
  const findings = [...unknownTranscriber(policy), ...unknownMediaTiers(policy)];
  const reports = [...policy.routing.tiers].map(([name, tier]): [string, TierReport] => {
    const at = ['routing', 'tiers', name];
    const note = (severity: Severity, code: string, message: string): void => {
      findings.push({ severity, code, at, path: formatPath(at), message });
    };
    const { report, problem } = dryRunTier(policy, tier);
    if (problem !== null) note(tier.mode === 'active' ? 'blocked' : 'warning', 'capability_blocked', problem);

    // A pattern or a custom guard can fire on the name alone.
    const model = modelNamed(policy, tier.model);
    const fired = runGuards(policy, model, null).warnings.map(({ message }) => message);
    if (fired.length > 0) {
      const lead = `Tier "${name}" runs "${tier.model}" without asking for consent, though a guard fires on it.`;
      note('warning', 'guarded_model', [lead, ...fired].join(' '));
    }
    return [name, report];
  });
  return { tiers: Object.fromEntries(reports), findings };
}

export interface BuiltPolicy {
  readonly policy: Policy | null;
  readonly findings: PolicyFinding[];
  readonly dropped: string[];
  readonly tiers: Record<string, TierReport>;
}

function readRevision(member: Member): string | null {
  // Other YAML parsers, whose data a caller may hand over, turn 2026-03-01 into a Date.
  const label =
    member.value instanceof Date
      ? member.value.toJSON()?.replace('T00:00:00.000Z', '')
      : member.read(policySchema.shape.revision);
  return label === undefined || label === null ? null : String(label);
}

function readGuardrails(member: Member, limits: Limits): Guardrails | null {
  return member.absent ? null : (member.take(checkGuardrails(member.value, member.at, limits)) ?? null);
}

function hashOf(document: unknown, catalogs: readonly Catalog[]): string {
  const content = canonicalJson([document ?? {}, ...catalogs.map(({ digest }) => digest)]);
  return hash('sha256', content);
}

function describeDropped(noun: string, dropped: ReadonlyMap<string, readonly PlacedFault[]>): string[] {
  return [...dropped].map(
    ([name, faults]) => `The ${noun} "${name}" is dropped: ${faults.map(({ message }) => message).join(' ')}`,
  );
}

/** Reads every section of a policy's data, whatever is wrong with the others. */
export function buildPolicy(document: unknown, directory: string, limits: Limits): BuiltPolicy {
  const refusals: PlacedFault[] = [];
  const top = new Member(document, [], refusals).section(policySchema);
  top.read('$schema');
  top.read('version');
  const providers = readProviders(top.member('providers'));
  const providerNames = Object.keys(asEntry(top.member('providers').value));
  const { catalogs, files, complete } = readCatalogs(top.member('catalogs'), directory, limits);
  const { models, dropped: badModels } = readModels(top.member('models'), {
    providers,
    providerNames,
    catalogs,
  });
  const { routing, rules: tierRules, dropped: badTiers } = readRouting(top.member('routing'));
  const labels = readLabels(top.member('labels'));
  const modelRules = readNamed(top.member('model_rules'), 'rule', (item) => readModelRule(item, labels));
  const { guards, rules: guardRules } = readGuards(top.member('guards'));
  const { tools, rules: toolRules } = readTools(top.member('tools'), labels);
  const { gates, rules: gateRules } = readGates(top.member('gates'), limits);
  const guardrails = readGuardrails(top.member('guardrails'), limits);
  const budgets = readBudgets(top.member('budgets'), labels);
  const parts = {
    rules: [...tierRules, ...modelRules, ...guardRules, ...toolRules, ...gateRules],
    limits: [...limitsIn(guardrails ?? {}), ...limitsOfBudgets(budgets)],
    labels,
    revision: readRevision(top.member('revision')),
    providers,
    catalog_files: files,
    models,
    pricing,
    routing,
    guards,
    tools,
    guardrails,
    holds: readHolds(top.member('holds')),
    approvals: readApprovals(top.member('approvals')),
    runs: readRuns(top.member('runs')),
    budgets,
    gates,
    media: readMedia(top.member('media'), directory),
    notify: readNotify(top.member('notify')),
    retention: readRetention(top.member('retention'), directory),
  };

  const { tiers, findings } = review(parts);
  const errors = [refusals, ...badModels.values(), ...badTiers.values()].flat();
  // If a catalog could not be read, a blocked tier may only follow from that, so it is not reported.
  const advice = findings.filter(({ code }) => complete || code !== 'capability_blocked');
  if (complete) advice.push(...reviewRoutedModels(parts, badModels));
  return {
    policy: refusals.length === 0 ? { ...parts, hash: hashOf(document, catalogs) } : null,
    findings: [
      ...errors.map((fault): PolicyFinding => ({ ...fault, severity: 'error' })),
      ...advice,
      ...impossibleToolNames(parts),
      ...(refusals.length === 0 ? unheardAlerts(parts) : []),
    ],
    dropped: [...describeDropped('model', badModels), ...describeDropped('tier', badTiers)],
    tiers,
  };
}
