import type { Model } from '../../core/models/model.js';
import { DOLLAR, dollars, money } from '../../core/money.js';
import { matchesPattern } from '../../policy/rules/guards.js';
import { type DraftScenario, policySays, quoted } from '../gherkin.js';
import { modelsWhere, picking } from '../trials/guards.js';
import type { KeyMutator, Mutant } from './mutant.js';

const INVENTED = 'newcomer';

export const costMutants: KeyMutator = ({ base: { policy }, at, written }) => {
  const side = at.at(-1) === 'input_above' ? 'input' : 'output';
  const threshold = money(String(written));
  const pricedUpTo = (most?: bigint): string[] =>
    modelsWhere(policy, ({ price: { [side]: rate = 0n } }) => rate > threshold && rate <= (most ?? rate));
  const words = `per million ${side} tokens`;
  const picks = (names: string[]): DraftScenario[] => names.map((name) => picking(policy, name, words));
  const dear = { [INVENTED]: { price: { [side]: dollars(threshold + DOLLAR) } } };
  const mutant = { at, title: `A model with dear ${side} needs consent` };
  const [doubled, freed] = [dollars(threshold * 2n), pricedUpTo(threshold * 2n)];
  const raised = { value: doubled, change: `raised from $${dollars(threshold)} to $${doubled}` };
  return [
    {
      ...mutant,
      change: 'removed',
      drafts: () => [...picks(pricedUpTo()), picking(policy, INVENTED, words, dear)],
    },
    // A threshold that moves past no model's price guards the same models.
    ...(freed.length > 0 ? [{ ...mutant, ...raised, drafts: () => picks(freed) }] : []),
  ];
};

export const patternMutants: KeyMutator = ({ base: { policy }, at, written }) =>
  (written as string[]).flatMap((pattern, index, patterns): Mutant | [] => {
    // Another pattern that matches this one, stars and all, matches every name that it does.
    if (patterns.some((other, place) => place !== index && matchesPattern(other, pattern))) return [];
    const matching = ({ name, id, trains_on_data }: Model): boolean =>
      !trains_on_data && (matchesPattern(pattern, name) || matchesPattern(pattern, id));
    const invented = { [INVENTED]: { id: pattern.replaceAll('*', INVENTED), trains_on_data: false } };
    return {
      at: [...at, index],
      change: `removed the pattern ${quoted(pattern)}`,
      title: `A model named like ${quoted(pattern)} needs consent`,
      drafts: () => [
        ...modelsWhere(policy, matching).map((name) => picking(policy, name, 'may train')),
        picking(policy, INVENTED, 'may train', invented),
      ],
    };
  });

export const consentMutants: KeyMutator = ({ at, written }) => {
  if (written !== 'operator') return [];
  const draft = [
    policySays({ models: { [INVENTED]: { trains_on_data: true, price: { input: 0, output: 0 } } } }),
    `Given a session on "${INVENTED}"`,
    `When the user picks "${INVENTED}" and confirms`,
    'When the agent makes a call in the session',
    'Then the call is refused with "consent_required"',
  ];
  return [{ at, change: 'removed', title: "A user's confirmation is not enough", drafts: () => [draft] }];
};
