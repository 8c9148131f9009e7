import type { Labels } from '../labels.js';
import { modelNamed } from '../models/model.js';
import { checkModelRules } from '../models/rules.js';
import type { Policy } from '../policy.js';
import { compareCapabilities, describeShortfall, type Needs } from './capabilities.js';
import { DEFAULT_TIER } from './tier.js';

/** A candidate that routing did not take, and why. */
export interface PassedOver {
  readonly model: string;
  readonly code: 'capability_blocked' | 'model_forbidden' | 'rule_error' | 'worker_default_off';
  /** The place in the policy that is responsible. */
  readonly rule: string;
  readonly reason: string;
}

/** Tries the candidates for one request, and remembers those that it passes over. */
export class Candidates {
  readonly passedOver: PassedOver[] = [];

  constructor(
    private readonly policy: Pick<Policy, 'models' | 'rules'>,
    private readonly request: { readonly tier?: string; readonly labels?: Labels },
  ) {}

  /** Whether the model meets `needs`, if there are any to check, and no model rule forbids it. */
  qualifies(model: string, needs?: Needs): boolean {
    if (this.passedOver.some((each) => each.model === model)) return false;
    const { policy, request } = this;
    const comparison = needs && compareCapabilities(policy.models.find(model), needs);
    if (comparison && !comparison.ok) {
      const rule = `routing.tiers.${request.tier ?? DEFAULT_TIER}`;
      const reason = `${describeShortfall(model, comparison)}.`;
      this.passedOver.push({ model, code: 'capability_blocked', rule, reason });
      return false;
    }
    const forbidden = checkModelRules(policy, modelNamed(policy, model), request.labels);
    if (!forbidden) return true;
    const { code, rule = 'model_rules', message: reason } = forbidden.error;
    this.passedOver.push({ model, code: code === 'rule_error' ? code : 'model_forbidden', rule, reason });
    return false;
  }

  reasons(): string {
    return this.passedOver.map(({ reason }) => reason).join(' ');
  }
}

/** The first candidate that would have run but for a model rule. */
export function forbiddenIn(passedOver: readonly PassedOver[]): PassedOver | undefined {
  return passedOver.find(({ code }) => code === 'model_forbidden' || code === 'rule_error');
}
