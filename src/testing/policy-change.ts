import { refuseUnknownModel } from '../core/models/model.js';
import { checkPolicy } from '../policy/check.js';
import { expectThat, succeeded } from './expect.js';
import { amendPolicy } from './scenario-policy.js';
import type { Scenario } from './scenario.js';

/** Lays `change` over the scenario's policy. A null removes its key. */
export function changePolicy(scenario: Scenario, change: unknown): void {
  scenario.policy = amendPolicy(scenario.policy, change, scenario.limits);
}

/** A policy only drops a faulty model or tier, and a scenario would then pass because its work is blocked. */
export function expectKept({ policy, limits }: Scenario, kept: boolean): void {
  if (!kept) expectThat(false, checkPolicy(policy.source, limits).dropped.join('\n'));
}

export function expectListed({ policy: { policy } }: Scenario, model: string): void {
  if (!policy.models.find(model)) succeeded(refuseUnknownModel(policy.models, model));
}

/** Leaves out what is undefined, which a change would otherwise write over the policy's value. */
export const stated = (fields: object): object =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
