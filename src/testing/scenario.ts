import type { Limits } from '../core/limits.js';
import type { Outcome, Refusal } from '../core/refusal.js';
import type { Clock } from '../engine/context.js';
import type { Driver, DriverSetup } from './driver.js';
import type { ScenarioPolicy } from './scenario-policy.js';

/** Time stands still until a step moves it. */
export class ScenarioClock implements Clock {
  time = Date.parse('2026-03-02T09:00:00Z');

  now(): number {
    return this.time;
  }
}

/** What one scenario has set up and seen so far. */
export class Scenario {
  readonly clock = new ScenarioClock();
  readonly limits: Limits;
  readonly driver: Driver;
  /** Run when the scenario ends, before its driver closes. */
  readonly cleanups: (() => unknown)[] = [];
  policy: ScenarioPolicy;
  /** Why the latest action was refused; null if it went through, undefined before any. */
  refusal: (Omit<Refusal, 'code'> & { readonly code: string }) | null | undefined;

  constructor(policy: ScenarioPolicy, limits: Limits, openDriver: (setup: DriverSetup) => Driver) {
    this.policy = policy;
    this.limits = limits;
    this.driver = openDriver({ policy: () => this.policy.policy, clock: this.clock, limits });
  }

  /** Notes how an action ended, for the steps that check it. */
  attempt<T>(outcome: Outcome<T>): T | undefined {
    this.refusal = outcome.ok ? null : outcome.error;
    return outcome.ok ? outcome.value : undefined;
  }
}

/** State that one family of steps keeps for each scenario. */
export function scenarioState<T>(initial: () => T): (scenario: Scenario) => T {
  const states = new WeakMap<Scenario, T>();
  return (scenario) => {
    const state = states.get(scenario) ?? initial();
    states.set(scenario, state);
    return state;
  };
}
