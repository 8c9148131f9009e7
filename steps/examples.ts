import { Before } from '@cucumber/cucumber';
import { readScenarioPolicy } from '../src/testing/scenario-policy.js';
import { scenarioOf } from './world.js';

// A feature of examples/NAME/ is about that example's policy.
Before(function ({ pickle }) {
  const folder = /^examples[\\/][^\\/]+/.exec(pickle.uri)?.[0];
  if (!folder) return;
  const scenario = scenarioOf(this);
  scenario.policy = readScenarioPolicy({ file: `${folder}/holdpoint.yaml` }, scenario.limits, []);
});
