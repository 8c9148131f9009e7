import { DEFAULT_POLICY_FILE, limitsFrom } from '../app/configure.js';
import type { Limits } from '../core/limits.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import type { PolicySource } from '../policy/check.js';
import { type Driver, type DriverSetup, engineDriver } from './driver.js';
import { expectThat } from './expect.js';
import { defineParameterTypes, type ParameterType } from './parameters.js';
import { STEP_GROUPS } from './phrases.js';
import { readScenarioPolicy, type ScenarioPolicy } from './scenario-policy.js';
import { Scenario } from './scenario.js';
import { type Definers, type PublishedStep, type StepGroup, stepsOf } from './step.js';

/** The part of `@cucumber/cucumber` that the steps need. */
export interface Cucumber {
  defineStep(
    pattern: string,
    options: { timeout?: number },
    code: (...parameters: unknown[]) => unknown,
  ): void;
  defineParameterType(options: ParameterType): void;
  After(code: () => unknown): void;
}

export interface StepOptions {
  /** A path, or the policy as text or data. Default: `holdpoint.yaml`. */
  readonly policy?: string | PolicySource;
  /** Guards in code, as given to the library. */
  readonly guards?: readonly CustomGuard[];
  readonly limits?: Limits;
  /** Default: the engine in this process, on a memory store of the scenario's own. */
  readonly driver?: (setup: DriverSetup, world: object) => Driver;
}

export interface RegisteredSteps {
  /** The scenario behind a World, for steps of your own. */
  readonly scenarioOf: (world: object) => Scenario;
  /** The policy that every scenario starts with. */
  readonly base: ScenarioPolicy;
}

type StepCode = (...parameters: unknown[]) => unknown;

function codeOf(step: PublishedStep, scenarioOf: RegisteredSteps['scenarioOf']): StepCode {
  const takesBlock = step.example.includes('\n');
  const arity = (step.expression.match(/\{[\w-]+\}/g)?.length ?? 0) + (takesBlock ? 1 : 0);
  const blockType = step.example.includes('\n"""') ? 'string' : 'object';
  function code(this: object, ...received: unknown[]): unknown {
    // Cucumber passes a callback after the step's own parameters.
    const parameters = received.slice(0, arity);
    if (takesBlock)
      expectThat(typeof parameters.at(-1) === blockType, `Write this step like so:\n${step.example}`);
    const scenario = scenarioOf(this);
    scenario.keywords.push(step.keyword);
    return step.run(scenario, ...(parameters as never[]));
  }
  return Object.defineProperty(code, 'length', { value: arity });
}

/** The group calls Cucumber itself, with no function of ours between, so that each step is placed in its own file. */
function define(cucumber: Cucumber, group: StepGroup, scenarioOf: RegisteredSteps['scenarioOf']): void {
  const codes = stepsOf(group).map((step) => codeOf(step, scenarioOf));
  // Cucumber also takes a step without options.
  const defineStep = cucumber.defineStep.bind(cucumber) as Definers<unknown>['Given'];
  group<unknown>({ Given: defineStep, When: defineStep, Then: defineStep, step: () => codes.shift() });
}

/** Adds the published steps to the caller's own Cucumber. The caller's World is left alone. */
export function registerSteps(cucumber: Cucumber, options: StepOptions = {}): RegisteredSteps {
  const { policy = DEFAULT_POLICY_FILE, guards = [], limits = limitsFrom(process.env) } = options;
  const base = readScenarioPolicy(typeof policy === 'string' ? { file: policy } : policy, limits, guards);
  const scenarios = new WeakMap<object, Scenario>();

  function scenarioOf(world: object): Scenario {
    const scenario =
      scenarios.get(world) ??
      new Scenario(base, limits, (setup) => options.driver?.(setup, world) ?? engineDriver(setup));
    scenarios.set(world, scenario);
    return scenario;
  }

  defineParameterTypes((type) => cucumber.defineParameterType(type));
  for (const group of Object.values(STEP_GROUPS).flat()) define(cucumber, group, scenarioOf);
  cucumber.After(async function (this: object) {
    const scenario = scenarios.get(this);
    for (const cleanup of scenario?.cleanups ?? []) await cleanup();
    if (options.driver) await scenario?.driver.close();
  });
  return { base, scenarioOf };
}
