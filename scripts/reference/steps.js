import { listPhrases } from '../../dist/testing/phrases.js';

export function stepReference() {
  const phrases = listPhrases();
  return [...new Set(phrases.map(({ capability }) => capability))].flatMap((name) => {
    const examples = phrases.flatMap(({ capability, example }) => (capability === name ? example : []));
    return [`## ${name}`, ['```gherkin', ...examples, '```'].join('\n')];
  });
}
