// A step of a team's own that drops the promise of `runStep` passes whatever the published step finds. So each
// such promise notes whether anything waits for it, and one that nothing did fails the scenario at its end.
import { expectThat } from './expect.js';
import { type Scenario, scenarioState } from './scenario.js';

const forgottenIn = scenarioState(() => new Set<{ readonly call: string }>());

/** `await` skips `then` on a plain promise, but not on a subclass. */
class WatchedPromise<T> extends Promise<T> {
  onAwaited?: () => void;

  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.onAwaited?.();
    return super.then(fulfilled, rejected);
  }
}

export function mustBeAwaited<T>(scenario: Scenario, call: string, work: () => Promise<T>): Promise<T> {
  const entry = { call };
  forgottenIn(scenario).add(entry);
  const promise = new WatchedPromise<T>((resolve) => resolve(work()));
  // An unhandled rejection would end the whole run.
  promise.catch(() => undefined);
  promise.onAwaited = () => forgottenIn(scenario).delete(entry);
  return promise;
}

export function expectAllAwaited(scenario: Scenario): void {
  const [first] = forgottenIn(scenario);
  expectThat(
    !first,
    `${first?.call} was neither returned nor awaited, so its result was lost. Put "return" or "await" before it.`,
  );
}
