import { worstCase } from '../costs/cost.js';
import { checkMoney, free, type Purse, tightest, unspent } from '../costs/purse.js';
import type { Model } from '../models/model.js';
import { type Money, money } from '../money.js';
import { accept, type Outcome } from '../refusal.js';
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
  purses: readonly Purse[],
  amount: Outcome<Money>,
  output_limit: number | null,
): Outcome<Quote> {
  if (!amount.ok) return purses.length > 0 ? amount : accept({ amount: null, output_limit });
  return checkMoney(purses, amount.value) ?? accept({ amount: amount.value, output_limit });
}

/** The worst case of a call, if it fits every purse. */
export function quoteCall(model: Model, request: CallRequest, purses: readonly Purse[]): Outcome<Quote> {
  if (request.worst_case !== undefined) return fitted(purses, accept(money(request.worst_case)), null);
  const { images = 0, audio_seconds = 0, choices } = request;
  const input_tokens = inputBound(model, request);
  const withOutput = (tokens: number): Outcome<Money> =>
    worstCase(model, { input_tokens, output_tokens: tokens * choices, images, audio_seconds });

  const ownLimit = request.max_output_tokens ?? (request.kind === 'chat' ? undefined : 0);
  if (ownLimit !== undefined) return fitted(purses, withOutput(ownLimit), null);

  const most =
    model.max_output_tokens ?? model.context_tokens ?? (purses.length > 0 ? ENDLESS_OUTPUT : NOMINAL_OUTPUT);
  const [whole, base, one] = [withOutput(most), withOutput(0), withOutput(1)];
  if (!whole.ok || !base.ok || !one.ok || one.value === base.value) return fitted(purses, whole, null);
  const tokensThatFit = (room: (purse: Purse) => Money): number => {
    const purse = tightest(purses, room);
    if (!purse || whole.value <= room(purse)) return most;
    return Number((room(purse) - base.value) / (one.value - base.value));
  };
  const worthSending = Math.min(tokensThatFit(unspent), LEAST_OUTPUT_BESIDE_HOLDS);
  const limit = Math.max(tokensThatFit(free), worthSending, LEAST_OUTPUT);
  return limit >= most ? fitted(purses, whole, null) : fitted(purses, withOutput(limit), limit);
}
