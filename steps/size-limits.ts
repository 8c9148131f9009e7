import { Given } from '@cucumber/cucumber';
import { overrideLimits } from '../src/core/limits.js';
import { succeeded } from '../src/testing/expect.js';
import { scenarioOf } from './world.js';

Given('the size limits are set to {string}', function (typed) {
  // Every scenario shares one set of limits, so the change is undone when this one ends.
  const { limits, cleanups } = scenarioOf(this);
  const before = { ...limits };
  Object.assign(limits, succeeded(overrideLimits(limits, typed, {})));
  cleanups.push(() => Object.assign(limits, before));
});
