import type { Labels } from '../core/labels.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';

/** Reads pairs such as `team=claims`. */
export function parseLabels(pairs: readonly string[]): Outcome<Labels> {
  const labels = new Map<string, string>();
  for (const pair of pairs) {
    const at = pair.indexOf('=');
    if (at < 1)
      return refuse(
        'invalid_request',
        `"${pair.slice(0, 60)}" is no label. Write NAME=VALUE, such as team=claims.`,
      );
    const [name, value] = [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
    if ((labels.get(name) ?? value) !== value)
      return refuse('invalid_request', `The label "${name}" is given two values. Keep one.`);
    labels.set(name, value);
  }
  return accept(Object.fromEntries(labels));
}
