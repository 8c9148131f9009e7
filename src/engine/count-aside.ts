import type { Needs, RequestLength } from '../core/routing/capabilities.js';

/**
 * Runs a decision that may ask for a request's count of tokens, without counting inside it, which would hold up every
 * other request. If it asks for a count that is not made yet, it gets a guess and `wasGuessed` says so: it must then
 * write nothing. The count is made on another thread, and the decision runs again.
 */
export async function withCountAside<T>(
  needs: Needs | undefined,
  decide: (needs: Needs | undefined, wasGuessed: () => boolean) => T | Promise<T>,
): Promise<T> {
  const real = needs?.length;
  if (!real?.countAside) return decide(needs, () => false);
  for (;;) {
    let wanted: number | undefined;
    const length: RequestLength = {
      at_most: real.at_most,
      counted: real.counted,
      count(limit) {
        if (real.isCounted?.(limit)) return real.count(limit);
        wanted = Math.max(wanted ?? 0, limit);
        return real.at_most;
      },
    };
    const result = await decide({ ...needs, length }, () => wanted !== undefined);
    if (wanted === undefined) return result;
    await real.countAside(wanted);
  }
}
