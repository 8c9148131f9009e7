// The published steps, on the store and the driver that the profile names. The other steps are for features/interfaces.
import * as cucumber from '@cucumber/cucumber';
import type { Store } from '../src/engine/store.js';
import { recordAnswers } from '../src/review/report/record.js';
import { lazyStore, openStore } from '../src/stores/open.js';
import { engineDriver } from '../src/testing/driver.js';
import { registerSteps } from '../src/testing/register.js';
import { readScenarioPolicy } from '../src/testing/scenario-policy.js';
import { newLocation } from '../test/support/stores.js';
import { httpDriver } from './http-driver.js';

export class HoldpointWorld extends cucumber.World {
  /** Opened in place of a fresh store, if a step sets it before the store's first use. */
  storeLocation?: string;

  /** The store behind the scenario's driver. */
  store: Store = lazyStore(async () =>
    openStore(this.storeLocation ?? (await newLocation(this.parameters.store))),
  );
}

cucumber.setWorldConstructor(HoldpointWorld);
// Only a guard against hangs: a loaded machine must not fail a scenario.
cucumber.setDefaultTimeout(120_000);

export const { scenarioOf } = registerSteps(cucumber, {
  policy: { document: {} },
  driver(setup, world: HoldpointWorld) {
    const driver = (world.parameters.driver === 'http' ? httpDriver : engineDriver)(setup, world.store);
    return world.parameters.recordAnswers ? recordAnswers(driver, world) : driver;
  },
});

// A feature of examples/NAME/ is about that example's policy.
cucumber.Before(function ({ pickle }) {
  const folder = /^examples[\\/][^\\/]+/.exec(pickle.uri)?.[0];
  if (!folder) return;
  const scenario = scenarioOf(this);
  scenario.policy = readScenarioPolicy({ file: `${folder}/holdpoint.yaml` }, scenario.limits, []);
});

let toldOfSkip = false;

cucumber.Before({ tags: '@media' }, async function () {
  const reason = (await import('../test/support/recordings.js')).mediaSkipReason();
  if (!reason) return undefined;
  if (!toldOfSkip) console.error(`Skipping the media scenarios: ${reason}.`);
  toldOfSkip = true;
  return 'skipped';
});
