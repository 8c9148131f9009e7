import type { Path } from '../../core/faults.js';
import type { Model } from '../../core/models/model.js';
import { DOLLAR, dollars } from '../../core/money.js';
import type { Policy } from '../../core/policy.js';
import { matchesPattern, runGuards } from '../../core/sessions/guards.js';
import { literalsIn } from './literals.js';
import { type DraftScenario, type Mutant, policySays, quoted } from './mutant.js';

const INVENTED = 'newcomer';
const MOST_MODELS_TRIED = 5;

function modelsWhere({ models }: Policy, holds: (model: Model) => boolean): string[] {
  const found: string[] = [];
  for (const name of models.names()) {
    const model = models.find(name);
    if (model && holds(model) && found.push(name) === MOST_MODELS_TRIED) break;
  }
  return found;
}

/** Picks a model. `declared` holds any models that the scenario must add first. */
export function picking(policy: Policy, pick: string, words: string, declared?: object): DraftScenario {
  const [usual] = modelsWhere(policy, (model) => runGuards(policy.guards, model, null).warnings.length === 0);
  const models = { ...(usual === undefined && { everyday: {} }), ...declared };
  return [
    ...(Object.keys(models).length > 0 ? [policySays({ models })] : []),
    `Given a session on ${quoted(usual ?? 'everyday')}`,
    `When the user picks ${quoted(pick)}`,
    'Then the user is asked to confirm',
    `Then the question mentions ${quoted(words)}`,
  ];
}

export function costMutants(policy: Policy, at: Path): Mutant[] {
  return (['input', 'output'] as const).flatMap((side) => {
    const threshold = policy.guards.cost?.[`${side}_above`];
    if (threshold === undefined) return [];
    const pricedUpTo = (most?: bigint): string[] =>
      modelsWhere(policy, ({ price: { [side]: rate = 0n } }) => rate > threshold && rate <= (most ?? rate));
    const words = `per million ${side} tokens`;
    const picks = (names: string[]): DraftScenario[] => names.map((name) => picking(policy, name, words));
    const dear = { [INVENTED]: { price: { [side]: dollars(threshold + DOLLAR) } } };
    const mutant = { at: [...at, `${side}_above`], title: `A model with dear ${side} needs consent` };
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
  });
}

export function patternMutants(policy: Policy, at: Path): Mutant[] {
  const patterns = policy.guards.data_policy?.model_patterns ?? [];
  return patterns.flatMap((pattern, index): Mutant | [] => {
    // Another pattern that matches this one, stars and all, matches every name that it does.
    if (patterns.some((other, place) => place !== index && matchesPattern(other, pattern))) return [];
    const matching = ({ name, id, trains_on_data }: Model): boolean =>
      !trains_on_data && (matchesPattern(pattern, name) || matchesPattern(pattern, id));
    const invented = { [INVENTED]: { id: pattern.replaceAll('*', INVENTED), trains_on_data: false } };
    return {
      at: [...at, 'model_patterns', index],
      change: `removed the pattern ${quoted(pattern)}`,
      title: `A model named like ${quoted(pattern)} needs consent`,
      drafts: () => [
        ...modelsWhere(policy, matching).map((name) => picking(policy, name, 'may train')),
        picking(policy, INVENTED, 'may train', invented),
      ],
    };
  });
}

export function customMutants(policy: Policy, at: Path, index: number, condition: unknown): Mutant[] {
  const guard = policy.guards.custom[index];
  if (!guard || String(condition).trim() === 'false') return [];
  const words = `Custom guard "${guard.name}"`;
  const fires = (model: string, provider: string | null): boolean => {
    const only = { custom: [guard] };
    return runGuards(only, { name: model, id: model, provider, price: {} }, null).warnings.length > 0;
  };
  function drafts(): DraftScenario[] {
    const texts = [...literalsIn(condition).texts.filter((text) => /^\S+$/.test(text)), INVENTED];
    const picks = [...policy.models.declared, ...texts].flatMap((model) =>
      [null, ...texts].map((provider) => ({ model, provider })),
    );
    const invented = picks
      .filter(({ model, provider }) => fires(model, provider))
      .slice(0, MOST_MODELS_TRIED);
    return [
      ...modelsWhere(policy, ({ name, provider }) => fires(name, provider)).map((name) =>
        picking(policy, name, words),
      ),
      ...[...invented, { model: INVENTED, provider: null }].map(({ model, provider }) =>
        picking(
          policy,
          provider === null ? model : `${model} --provider ${provider}`,
          words,
          policy.models.find(model) ? {} : { [model]: {} },
        ),
      ),
    ];
  }
  const name = quoted(guard.name);
  return [{ at, change: `removed the guard ${name}`, title: `The guard ${name} asks for consent`, drafts }];
}
