import * as cucumber from '@cucumber/cucumber';
import { When } from '@cucumber/cucumber';
import type { Store } from '../src/engine/store.js';
import { lazyStore, openStore } from '../src/stores/open.js';
import { engineDriver } from '../src/testing/driver.js';
import { registerSteps } from '../src/testing/register.js';
import { recordAnswers } from '../src/review/report/record.js';
import { newLocation } from '../test/support/stores.js';
import { httpDriver } from './http-driver.js';

/** Gives each scenario stores of the kind that its profile names. */
export class HoldpointWorld extends cucumber.World {
  /** Makes the next transaction fail at this write, counted from 1. */
  failAtWrite?: number;

  /** The store behind the scenario's driver. */
  store: Store;

  /** Closes the scenario's store and opens it again, as a new process would. */
  restart: () => Promise<void>;

  newStore(): Store {
    const kind = this.parameters.store;
    let location: Promise<string>;
    const open = () => lazyStore(async () => openStore(await (location ??= newLocation(kind))));
    let current = open();
    this.restart ??= async () => {
      if (kind === 'memory') return;
      await current.close();
      current = open();
    };
    return new Proxy(current, { get: (_first, method) => current[method] });
  }

  withFaults(store: Store): Store {
    const transact: Store['transact'] = (keys, decide) => {
      const failAt = this.failAtWrite;
      this.failAtWrite = undefined;
      return store.transact(keys, (transaction) => {
        let writes = 0;
        const failing =
          (write) =>
          (...parameters) => {
            if (++writes === failAt) throw new Error('injected failure');
            write(...parameters);
          };
        return decide({ ...transaction, put: failing(transaction.put), append: failing(transaction.append) });
      });
    };
    return new Proxy(store, { get: (_first, method) => (method === 'transact' ? transact : store[method]) });
  }
}

cucumber.setWorldConstructor(HoldpointWorld);
// Only a guard against hangs: a loaded machine must not fail a scenario.
cucumber.setDefaultTimeout(120_000);

export const { scenarioOf } = registerSteps(cucumber, {
  policy: { document: {} },
  driver(setup, world: HoldpointWorld) {
    world.store = world.withFaults(world.newStore());
    const driver = (world.parameters.driver === 'http' ? httpDriver : engineDriver)(setup, world.store);
    return world.parameters.recordAnswers ? recordAnswers(driver, world) : driver;
  },
});

When('Holdpoint restarts', function (this: HoldpointWorld) {
  return this.restart();
});
