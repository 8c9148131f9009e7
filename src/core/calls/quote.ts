import { checkMoney, free, type Quoted, type SpendLimit, tightest, unspent } from './spend-limit.js';
import type { Model } from '../models/model.js';
import { money, type Money } from '../money.js';
import type { HoldSettings, Policy } from '../policy.js';
import { accept, type Outcome } from '../refusal.js';
import type { FurtherModel } from '../models/pricing.js';
import { outputRange } from './further-models.js';
import type { CallRequest } from './request.js';

/** A request, with the models that it is to run on. */
export interface RoutedCall {
  readonly request: CallRequest;
  readonly model: Model;
  readonly further: readonly FurtherModel[];
}

export interface Quote {
  /** What to hold. Null when the model has no price, which passes only where no money limit applies. */
  readonly amount: Money | null;
  /** The output limit that the call must be sent with, when its own, or else the model's, does not fit. */
  readonly output_limit: number | null;
}

// Some APIs take no lower limit.
const LEAST_OUTPUT = 16;
// An answer is not cut shorter than this merely for the sake of other calls: it waits for them.
const LEAST_OUTPUT_BESIDE_HOLDS = 1024;
// Assumed for a hold when nothing bounds the output and no limit needs it bounded.
const NOMINAL_OUTPUT = 4096;
const ENDLESS_OUTPUT = 1e9;

// Stands in for the window of a model whose own is unknown.
const NOMINAL_WINDOW = 200_000;

/** The most input tokens that a model can bill for the request. */
export function inputBound({ name, context_tokens }: Model, request: CallRequest): number {
  const { kind, input_tokens = 0, open_ended, counted } = request;
  const cheap = open_ended ? Math.max(input_tokens, context_tokens ?? NOMINAL_WINDOW) : input_tokens;
  // The window bounds each text of an embeddings request, and not their sum.
  const window = kind === 'chat' ? context_tokens : undefined;
  return Math.min(cheap, window ?? Infinity, counted?.model === name ? counted.input_tokens : Infinity);
}

function fitted(
  spendLimits: readonly SpendLimit[],
  amount: Outcome<Money>,
  output_limit: number | null,
): Quoted<Quote> {
  if (!amount.ok) return spendLimits.length > 0 ? amount : accept({ amount: null, output_limit });
  return checkMoney(spendLimits, amount.value) ?? accept({ amount: amount.value, output_limit });
}

/** The highest count up to `most` that `fits`, or else 0. */
function highest(most: number, fits: (tokens: number) => boolean): number {
  if (fits(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** A caller's own output limit stands, unless the policy says to fit it. */
export function mayLowerOutput(
  { kind, max_output_tokens }: CallRequest,
  { fit_output }: HoldSettings,
): boolean {
  return kind === 'chat' && (max_output_tokens === undefined || fit_output);
}

/** In output tokens: the call's `share` of what is free now, and what would fit if it ran `alone`. */
interface Room {
  readonly share: number;
  readonly alone: number;
}

/** The output limit for a call whose `longest` answer does not fit. Nothing, if no lower one would do. */
export function loweredOutput(
  { max_output_tokens: ownLimit, least_output_tokens: least = LEAST_OUTPUT }: CallRequest,
  { share, alone }: Room,
  { longest, accepted }: { readonly longest: number; readonly accepted: number },
): number | undefined {
  const limit = Math.max(share, Math.min(alone, LEAST_OUTPUT_BESIDE_HOLDS), least);
  return limit < longest ? Math.min(limit, ownLimit ?? accepted) : undefined;
}

/** The worst case of a call, if it fits every spend limit. */
export function quoteCall(
  { holds, pricing }: Policy,
  { request, model, further }: RoutedCall,
  spendLimits: readonly SpendLimit[],
): Quoted<Quote> {
  if (request.worst_case !== undefined) return fitted(spendLimits, accept(money(request.worst_case)), null);
  const call = { model, further, request, inputOf: (each: Model) => inputBound(each, request) };
  const withOutput = (tokens: number): Outcome<Money> => pricing.worstCase(call, tokens);

  const ownLimit = request.max_output_tokens;
  if (!mayLowerOutput(request, holds)) return fitted(spendLimits, withOutput(ownLimit ?? 0), null);

  const { longest, accepted } = outputRange(model, further);
  const most = ownLimit ?? longest ?? (spendLimits.length > 0 ? ENDLESS_OUTPUT : NOMINAL_OUTPUT);
  const whole = withOutput(most);
  const asAsked = fitted(spendLimits, whole, null);
  if (asAsked.ok || !whole.ok) return asAsked;
  const base = withOutput(0);
  if (base.ok && base.value === whole.value) return asAsked;

  function tokensThatFit(room: (spendLimit: SpendLimit) => Money): number {
    const spendLimit = tightest(spendLimits, room);
    return highest(most, (tokens) => {
      const cost = withOutput(tokens);
      return !spendLimit || (cost.ok && cost.value <= room(spendLimit));
    });
  }
  // Half is left for the calls that start while this one runs.
  const share = Math.floor(tokensThatFit(free) / (holds.fit_output ? 2 : 1));
  const sent = loweredOutput(request, { share, alone: tokensThatFit(unspent) }, { longest: most, accepted });
  return sent === undefined ? asAsked : fitted(spendLimits, withOutput(sent), sent);
}
