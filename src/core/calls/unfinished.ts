import { costOf, restorePrice, worstCase } from '../../modules/pricing/cost.js';
import { dollars, type Dollars, money } from '../money.js';
import type { Hold, Unfinished } from './hold.js';

/** What a stream that ended early is taken to have cost. It is never more than its hold. */
export function costOfUnfinished(
  hold: Hold,
  { input, input_bound, seen_tokens, hidden_tokens }: Unfinished,
): Dollars {
  // Nothing in a stream says which further models had run by then.
  if (hold.further || hold.input_tokens === undefined) return hold.amount;
  const model = { name: hold.model, price: restorePrice(hold.price) };
  const output_tokens = seen_tokens + hidden_tokens;
  const input_tokens = Math.min(hold.input_tokens, input_bound ?? Infinity);
  const { options } = hold;
  const cost = input
    ? costOf(model, { ...input, output_tokens }, options)
    : worstCase(model, { input_tokens, output_tokens, images: 0, audio_seconds: 0, options });
  return cost.ok && cost.value < money(hold.amount) ? dollars(cost.value) : hold.amount;
}
