import { describe, type TestContext } from 'node:test';
import { type HoldpointOptions, openParts } from '../../src/app/open.js';
import type { Store } from '../../src/engine/store.js';
import { succeeded } from '../../src/testing/expect.js';
import { ScenarioClock } from '../../src/testing/scenario.js';
import { closing } from './scratch.js';
import { STORE_KINDS, type StoreKind } from './stores.js';

/** An engine on this policy, in memory unless a store is given. Its clock stands still until time `pass`es. */
export function engineFor(test: TestContext, document: object, options: HoldpointOptions = {}) {
  const clock = new ScenarioClock();
  const { holdpoint, context } = openParts({
    policy: { document },
    store: 'memory',
    env: {},
    clock,
    ...options,
  });
  return {
    holdpoint: closing(test, holdpoint),
    context,
    pass: (seconds: number) => void (clock.time += seconds * 1000),
    plan: async (id: string) => succeeded(await holdpoint.plans.show(id)),
  };
}

/** The code of a refusal, or "allowed". */
export const verdictOf = (outcome): string => (outcome.ok ? 'allowed' : outcome.error.code);

/** Defines the same tests for each kind of store. */
export function onEachStore(subject: string, define: (kind: StoreKind) => void, kinds = STORE_KINDS): void {
  for (const kind of kinds) describe(`${subject}, on ${kind.name}`, { skip: kind.skip }, () => define(kind));
}

/** The same store, on which a transaction fails when it writes a record of this kind. Closing it does nothing. */
export function failingOn(failing: string, store: Store): Store {
  const transact: Store['transact'] = (keys, decide) =>
    store.transact(keys, (transaction) =>
      decide({
        ...transaction,
        put(kind, record) {
          if (kind === failing) throw new Error('injected failure');
          transaction.put(kind, record);
        },
      }),
    );
  return { ...store, transact, close: async () => undefined };
}
