import { memo } from '../policy/memo.js';
import type { Support } from './mutation/script.js';

/**
 * Cucumber tries every phrase on every step, and works out a match's arguments three times over. With
 * well over a hundred phrases, that costs more than most steps do.
 */
export function quickenMatching({ stepDefinitions }: Support): void {
  for (const definition of stepDefinitions) {
    const { expression } = definition;
    const { regexp } = expression as typeof expression & { regexp: RegExp };
    const match = expression.match.bind(expression);
    const remembered = memo<ReturnType<typeof match>>(1000);
    definition.matchesStepName = (text) => regexp.test(text);
    expression.match = (text) => remembered(text, () => match(text));
  }
}
