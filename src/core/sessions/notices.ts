import { type Model, modelNamed } from '../models/model.js';
import { money } from '../money.js';
import type { Policy } from '../policy.js';
import { pricesOf } from './guards.js';
import type { ModelPick, Notice, Serving, Session } from './session.js';

export function servingOf({ id, provider, price }: Model): Serving {
  return { id, provider, prices: pricesOf(price) };
}

const PRICE_NAMES = ['input', 'long input', 'output', 'long output'];

/** Says what the policy has changed behind a model's name since `before`. A lower price is no news. */
export function changedModelNotices(before: Serving | undefined, model: Model): Notice[] {
  if (!before) return [];
  const { id, provider, prices } = servingOf(model);
  const dearer = prices.findIndex((price, index) => money(price) > money(before.prices[index] ?? '0'));
  const changes = [
    id !== before.id && `is now "${id}", not "${before.id}"`,
    provider !== before.provider &&
      `is now served by ${provider === null ? 'no declared provider' : `"${provider}"`}`,
    dearer >= 0 &&
      `now costs $${prices[dearer]} per million ${PRICE_NAMES[dearer]} tokens, up from $${before.prices[dearer]}`,
  ].filter(Boolean);
  if (changes.length === 0) return [];
  return [
    { code: 'model_changed', message: `The session's model "${model.name}" ${changes.join(', and ')}.` },
  ];
}

export const PROVIDER_CHANGED = 'provider_changed';

export function changedProviderNotices(
  policy: Pick<Policy, 'models'>,
  session: Session,
  pick: ModelPick,
): Notice[] {
  const providerOf = ({ model, display_provider }: Session | ModelPick): string | null =>
    modelNamed(policy, model).provider ?? display_provider;
  const [from, to] = [session.serving?.provider ?? providerOf(session), providerOf(pick)];
  if (from === null || to === null || from === to) return [];
  const message = `This switch moves the session from the provider "${from}" to "${to}", which may reject signed reasoning in the history. If it does, remove that reasoning or start a new session.`;
  return [{ code: PROVIDER_CHANGED, message }];
}
