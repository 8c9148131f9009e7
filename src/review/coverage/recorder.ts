import { formatPath, type Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import { modelNamed } from '../../core/models/model.js';
import type { Policy } from '../../core/policy.js';
import { compareCapabilities } from '../../core/routing/capabilities.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import { runGuards } from '../../core/sessions/guards.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';

export interface Routed {
  readonly tier?: string;
  readonly worker_model?: string;
  readonly source?: string;
  readonly model?: string | null;
}

const BY_TIER = new Set(['policy', 'shadow', 'worker_default', 'capability_blocked']);

/** Whether a change to the policy sets, or removes, what is at this place. */
export function replaces(change: unknown, [step, ...rest]: Path): boolean {
  if (!isMapping(change) || step === undefined) return true;
  return Object.hasOwn(change, step) && replaces(change[step], rest);
}

/** Records which of the policy's own rules decide something in one scenario. */
export class CoverageRecorder {
  readonly decided = new Set<string>();
  readonly #current: () => ScenarioPolicy;

  constructor(current: () => ScenarioPolicy) {
    this.#current = current;
  }

  get policy(): Policy {
    return this.#current().policy;
  }

  #isReplaced(at: Path): boolean {
    return this.#current().changes.some((change) => replaces(change, at));
  }

  /** Counts the rule at `at` as covered, unless the scenario replaced its `essential` part. */
  note(at: Path, essential: Path = at): void {
    if (!this.#isReplaced(essential)) this.decided.add(formatPath(at));
  }

  /** A requirement decides when it rules out one of the models that the tier tried. */
  routed({ tier: name = DEFAULT_TIER, worker_model, source = '', model }: Routed): void {
    const { routing, models } = this.policy;
    const tier = routing.tiers.get(name);
    if (!tier || !BY_TIER.has(source)) return;
    const at = ['routing', 'tiers', name];
    const isShadow = tier.mode === 'shadow';
    if (isShadow && (this.#isReplaced([...at, 'mode']) || this.#isReplaced(['routing', 'mode']))) return;
    this.note(at, [...at, 'model']);
    const others = isShadow ? [] : [...tier.fallbacks, worker_model ?? routing.default_model ?? tier.model];
    for (const candidate of [tier.model, ...others]) {
      const { missing } = compareCapabilities(models.find(candidate), tier.requires);
      for (const requirement of missing) this.note([...at, 'requires', requirement]);
      if (candidate === model) break;
    }
  }

  /** Counts each guard that warns about this model. */
  guarded(name: string, provider: string | null = null): void {
    const { guards } = this.policy;
    const model = modelNamed(this.policy, name);
    for (const { kind, rule } of runGuards(guards, model, provider).warnings) {
      const at = ['guards', kind];
      if (kind === 'data_policy') this.note(at, [...at, 'model_patterns']);
      if (kind === 'custom')
        this.note([...at, guards.custom.findIndex((guard) => rule === `guards.custom.${guard.name}`)]);
      for (const side of kind === 'cost' ? (['input', 'output'] as const) : []) {
        const threshold = guards.cost?.[`${side}_above`];
        if (threshold !== undefined && (model.price[side] ?? 0n) > threshold)
          this.note(at, [...at, `${side}_above`]);
      }
    }
  }
}
