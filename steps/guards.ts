import { Given, When } from '@cucumber/cucumber';
import { readScenarioPolicy } from '../src/testing/scenario-policy.js';
import { scenarioOf } from './world.js';

function useGuard(world, check) {
  const scenario = scenarioOf(world);
  scenario.policy = readScenarioPolicy(scenario.policy.source, scenario.limits, [
    { name: 'contracts', check },
  ]);
}

Given('a guard in code that warns {string} about {string}', function (warning, model) {
  useGuard(this, (pick) => (pick.model === model ? warning : undefined));
});

Given('a guard in code that is broken', function () {
  useGuard(this, () => {
    throw new Error('the contract list is unreadable');
  });
});

Given('a guard in code that answers too late, with a promise', function () {
  useGuard(this, () => Promise.reject(new Error('too late')));
});

When('the guard is mended', function () {
  useGuard(this, () => undefined);
});
