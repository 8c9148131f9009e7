import { DEFAULT_POLICY_FILE, limitsFrom } from '../app/configure.js';
import type { Limits } from '../core/limits.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import type { PolicySource } from '../policy/check.js';
import { type Driver, type DriverSetup, engineDriver } from './driver.js';
import { expectThat } from './expect.js';
import { PUBLISHED_STEPS } from './phrases.js';
import { readScenarioPolicy, type ScenarioPolicy } from './scenario-policy.js';
import { Scenario } from './scenario.js';
import { PARAMETER_TYPES, type ParameterType, type PublishedStep } from './step.js';

/** The part of `@cucumber/cucumber` that the steps need. */
export interface Cucumber {
  defineStep(
    pattern: string,
    options: { timeout?: number },
    code: (...parameters: unknown[]) => unknown,
  ): void;
  defineParameterType(options: ParameterType & { useForSnippets: boolean }): void;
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

const PREFIX = 'holdpoint-';

/** The expression that Cucumber gets: our parameter types carry a prefix, so as not to clash with a user's. */
export function expressionOf(phrase: string): string {
  return PARAMETER_TYPES.reduce(
    (text, { name }) => text.replaceAll(`{${name}}`, `{${PREFIX}${name}}`),
    phrase,
  );
}

function define(cucumber: Cucumber, step: PublishedStep, scenarioOf: RegisteredSteps['scenarioOf']): void {
  const takesBlock = step.example.includes('\n');
  const arity = (step.phrase.match(/\{\w+\}/g)?.length ?? 0) + (takesBlock ? 1 : 0);
  const blockType = step.example.includes('\n"""') ? 'string' : 'object';
  function code(this: object, ...received: unknown[]): unknown {
    // Cucumber passes a callback after the step's own parameters.
    const parameters = received.slice(0, arity);
    if (takesBlock)
      expectThat(typeof parameters.at(-1) === blockType, `Write this step like so:\n${step.example}`);
    return step.run(scenarioOf(this), ...(parameters as never[]));
  }
  cucumber.defineStep(
    expressionOf(step.phrase),
    { timeout: step.timeoutMilliseconds },
    Object.defineProperty(code, 'length', { value: arity }),
  );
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

  for (const type of PARAMETER_TYPES) {
    cucumber.defineParameterType({ ...type, name: PREFIX + type.name, useForSnippets: false });
  }
  for (const step of Object.values(PUBLISHED_STEPS).flat()) define(cucumber, step, scenarioOf);
  cucumber.After(async function (this: object) {
    const scenario = scenarios.get(this);
    for (const cleanup of scenario?.cleanups ?? []) await cleanup();
    if (options.driver) await scenario?.driver.close();
  });
  return { base, scenarioOf };
}
