import { checkMoney, free, type Quoted, type SpendLimit, tightest, unspent } from '../costs/spend-limit.js';
import type { Model } from '../models/model.js';
import { money, type Money } from '../money.js';
import { accept, type Outcome } from '../refusal.js';
import { type FurtherModel, outputRange, worstCaseOfCall } from './further-models.js';
import type { CallRequest } from './request.js';

export interface Quote {
  /** What to hold. Null when the model has no price, which passes only where no money limit applies. */
  readonly amount: Money | null;
  /** The output limit that the call must be sent with, when it had none and the model's does not fit. */
  readonly output_limit: number | null;
}

// OpenAI's responses API takes no lower limit.
const LEAST_OUTPUT = 16;
// An answer is not cut shorter than this merely because other calls are running: it waits for them.
const LEAST_OUTPUT_BESIDE_HOLDS = 1024;
// Assumed for a hold when nothing bounds the output and no limit needs it bounded.
const NOMINAL_OUTPUT = 4096;
const ENDLESS_OUTPUT = 1e9;

// Stands in for the window of a model whose own is unknown.
const NOMINAL_WINDOW = 200_000;

function inputBound({ context_tokens }: Model, { input_tokens = 0, open_ended }: CallRequest): number {
  return open_ended ? Math.max(input_tokens, context_tokens ?? NOMINAL_WINDOW) : input_tokens;
}

function fitted(
  spendLimits: readonly SpendLimit[],
  amount: Outcome<Money>,
  output_limit: number | null,
): Quoted<Quote> {
  if (!amount.ok) return spendLimits.length > 0 ? amount : accept({ amount: null, output_limit });
  return checkMoney(spendLimits, amount.value) ?? accept({ amount: amount.value, output_limit });
}

/** The worst case of a call, if it fits every spend limit. */
export function quoteCall(
  model: Model,
  request: CallRequest,
  spendLimits: readonly SpendLimit[],
  further: readonly FurtherModel[] = [],
): Quoted<Quote> {
  if (request.worst_case !== undefined) return fitted(spendLimits, accept(money(request.worst_case)), null);
  const withOutput = (tokens: number): Outcome<Money> =>
    worstCaseOfCall(model, further, request, (each) => inputBound(each, request), tokens);

  const ownLimit = request.max_output_tokens ?? (request.kind === 'chat' ? undefined : 0);
  if (ownLimit !== undefined) return fitted(spendLimits, withOutput(ownLimit), null);

  const { longest, accepted } = outputRange(model, further);
  const most = longest ?? (spendLimits.length > 0 ? ENDLESS_OUTPUT : NOMINAL_OUTPUT);
  const [whole, base, one] = [withOutput(most), withOutput(0), withOutput(1)];
  if (!whole.ok || !base.ok || !one.ok || one.value === base.value) return fitted(spendLimits, whole, null);
  const tokensThatFit = (room: (spendLimit: SpendLimit) => Money): number => {
    const spendLimit = tightest(spendLimits, room);
    if (!spendLimit || whole.value <= room(spendLimit)) return most;
    return Number((room(spendLimit) - base.value) / (one.value - base.value));
  };
  const worthSending = Math.min(tokensThatFit(unspent), LEAST_OUTPUT_BESIDE_HOLDS);
  const limit = Math.max(tokensThatFit(free), worthSending, LEAST_OUTPUT);
  if (limit >= most) return fitted(spendLimits, whole, null);
  const added = Math.min(limit, accepted);
  return fitted(spendLimits, withOutput(added), added);
}
