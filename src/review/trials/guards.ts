import { type Model, modelNamed } from '../../core/models/model.js';
import type { Policy } from '../../core/policy.js';
import { type Guard, rulesOn } from '../../core/rules/rule.js';
import { type GuardReport, runGuards } from '../../core/sessions/guards.js';
import { readCustomGuard } from '../../policy/rules/guards.js';
import { type DraftScenario, policySays, quoted } from '../gherkin.js';
import { boundariesOf } from './boundaries.js';
import { type Sample, shown } from './samples.js';
import { bothOf, type RuleKind, type Ruling, SIDES } from './trial.js';

const MOST_MODELS_TRIED = 5;

export function modelsWhere({ models }: Policy, holds: (model: Model) => boolean): string[] {
  const found: string[] = [];
  for (const name of models.names()) {
    const model = models.find(name);
    if (model && holds(model) && found.push(name) === MOST_MODELS_TRIED) break;
  }
  return found;
}

/** A pick that is questioned in these `words`. `declared` holds any models that the scenario must add first. */
export function picking(policy: Policy, pick: string, words: string, declared?: object): DraftScenario {
  const [usual] = modelsWhere(policy, (model) => runGuards(policy, model, null).warnings.length === 0);
  const models = { ...(usual === undefined && { everyday: {} }), ...declared };
  return [
    ...(Object.keys(models).length > 0 ? [policySays({ models })] : []),
    `Given a session on ${quoted(usual ?? 'everyday')}`,
    `When the user picks ${quoted(pick)}`,
    'Then the user is asked to confirm',
    `Then the question mentions ${quoted(words)}`,
  ];
}

const PICK_TYPES = new Map([
  ['pick.model', 'string'],
  ['pick.provider', 'string'],
]);

const OUTCOMES = [
  { before: 'needed no consent', after: 'needs none' },
  { before: 'needed consent', after: 'needs consent' },
  { before: 'was refused by a guard that failed', after: 'is refused by a guard that fails' },
] as const;

function rulingOf({ warnings, errors }: GuardReport): Ruling {
  const strictness = errors.length > 0 ? 2 : warnings.length > 0 ? 1 : 0;
  return { strictness, objections: warnings.length + errors.length, words: OUTCOMES[strictness] };
}

const pickOf = (sample: Sample): { name: string; provider: string | null } => ({
  name: sample.get('pick.model') as string,
  provider: sample.get('pick.provider') as string | null,
});

export const CUSTOM_GUARDS: RuleKind<Guard> = {
  noun: ({ name }) => `guard ${shown(name)}`,
  title: ({ name }) => `The guard ${quoted(name)} asks for consent`,
  showsAlone: true,
  read: readCustomGuard,
  trial({ policies, rules }) {
    const { values, complete } = boundariesOf(bothOf(rules), PICK_TYPES);
    const declared = SIDES.flatMap((side) => policies[side].models.declared);
    const models = new Set([...declared, ...(values.get('pick.model') ?? ['other'])]);
    const providers = [null, ...(values.get('pick.provider') ?? [])];
    return {
      own: {
        values: new Map([['pick.provider', providers] as const, ['pick.model', [...models]]]),
        complete,
      },
      rest: () => new Map(),
      size: rulesOn(policies.before, 'pick').length,
      onlyRestricts: !rules.before,
      alone(side, sample) {
        const { name, provider } = pickOf(sample);
        const judgement = rules[side]?.judge({ model: { name, id: name, provider, price: {} }, provider });
        return [judgement?.error === undefined ? Number(judgement?.applies ?? false) : 2];
      },
      whole(side, sample) {
        const { name, provider } = pickOf(sample);
        return rulingOf(runGuards(policies[side], modelNamed(policies[side], name), provider));
      },
      subject(sample) {
        const { name, provider } = pickOf(sample);
        return `A pick of ${shown(name)}${provider === null ? '' : ` from the provider ${shown(provider)}`}`;
      },
      drafts(sample) {
        const { name, provider } = pickOf(sample);
        const pick = provider === null ? name : `${name} --provider ${provider}`;
        const missing = policies.before.models.find(name) ? {} : { [name]: {} };
        return [picking(policies.before, pick, `Custom guard "${rules.before?.name}"`, missing)];
      },
    };
  },
};
