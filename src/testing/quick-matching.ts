import { memo } from '../policy/memo.js';
import type { Support } from './mutation/script.js';
import type { Step } from './step.js';

const wordsOf = (text: string): string[] => text.match(/[a-z]+/gi) ?? [];

/**
 * Passes over a phrase that needs a word which no feature has, since each phrase costs time to compile
 * and to try. A word that touches a parameter, an option or an alternative is not counted on.
 */
export function mayOccurIn(features: readonly string[]): (step: Step) => boolean {
  const text = features.join('\n');
  // An outline's placeholder, or an escape in its table, may make a word that is written nowhere.
  if (/[a-z]<|>[a-z<]|\\n/i.test(text)) return () => true;
  const written = new Set(wordsOf(text));
  return ({ phrase }) =>
    phrase
      .replace(/\([^)]*\)/g, '()')
      .split(' ')
      .every((word) => !/^[a-z]+$/i.test(word) || written.has(word));
}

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
