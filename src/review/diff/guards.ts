import { modelNamed } from '../../core/models/model.js';
import { type GuardReport, runGuards } from '../../core/sessions/guards.js';
import { shown, SIDES } from './change.js';
import { boundariesOf } from './conditions.js';
import { conditionsOf, type RuleList } from './rules.js';
import type { Ruling, Sample } from './search.js';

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

function pickOf(sample: Sample): { name: string; provider: string | null } {
  const [name, provider] = [sample.get('pick.model'), sample.get('pick.provider')];
  return {
    name: typeof name === 'string' ? name : '',
    provider: typeof provider === 'string' ? provider : null,
  };
}

export const CUSTOM_GUARDS: RuleList = {
  namedBy: 'name',
  conditions: ['when'],
  subject: (name) => `The guard ${name}`,
  trial(pair, { versions }) {
    const { values, complete } = boundariesOf(conditionsOf(['when'], [pair.before, pair.after]), PICK_TYPES);
    const declared = SIDES.flatMap((side) => versions[side].policy.models.declared);
    const models = new Set([...declared, ...(values.get('pick.model') ?? ['other'])]);
    const providers = [null, ...(values.get('pick.provider') ?? [])];
    return {
      own: {
        values: new Map([['pick.provider', providers] as const, ['pick.model', [...models]]]),
        complete,
      },
      rest: new Map(),
      onlyRestricts: !pair.before,
      alone(side, sample) {
        const { name, provider } = pickOf(sample);
        const custom = versions[side].policy.guards.custom.filter((_, index) => index === pair[side]?.index);
        return [rulingOf(runGuards({ custom }, { name, id: name, provider, price: {} }, null)).strictness];
      },
      whole(side, sample) {
        const [{ policy }, { name, provider }] = [versions[side], pickOf(sample)];
        return rulingOf(runGuards(policy.guards, modelNamed(policy, name), provider));
      },
      subject(sample) {
        const { name, provider } = pickOf(sample);
        return `A pick of ${shown(name)}${provider === null ? '' : ` from the provider ${shown(provider)}`}`;
      },
    };
  },
};
