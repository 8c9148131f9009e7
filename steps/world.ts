import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as cucumber from '@cucumber/cucumber';
import type { Store } from '../src/engine/store.js';
import { lazyStore, openStore } from '../src/stores/open.js';
import { engineDriver, registerSteps } from '../src/testing/index.js';

/** Gives each scenario stores of the kind that its profile names. */
export class HoldpointWorld extends cucumber.World {
  /** Makes the next transaction fail at this write, counted from 1. */
  failAtWrite?: number;
  readonly cleanups: (() => unknown)[] = [];

  newStore(): Store {
    return lazyStore(async () => {
      if (this.parameters.store === 'memory') return openStore('memory');
      const folder = mkdtempSync(join(tmpdir(), 'holdpoint-store-'));
      this.cleanups.push(() => rmSync(folder, { recursive: true }));
      return openStore(join(folder, 'state.db'));
    });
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
    return { ...store, transact };
  }
}

cucumber.setWorldConstructor(HoldpointWorld);
// Only a guard against hangs: a loaded machine must not fail a scenario.
cucumber.setDefaultTimeout(120_000);

// After hooks run in reverse, so this follows the closing of the driver.
cucumber.After(async function (this: HoldpointWorld) {
  for (const cleanup of this.cleanups.reverse()) await cleanup();
});

export const { scenarioOf } = registerSteps(cucumber, {
  policy: { document: {} },
  driver: (setup, world: HoldpointWorld) => engineDriver(setup, world.withFaults(world.newStore())),
});
