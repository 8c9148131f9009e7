import type { OpenAllowance } from '../budgets/account.js';
import type { Model } from '../models/model.js';
import type { HoldSettings } from '../policy.js';
import type { FurtherModel } from '../models/pricing.js';
import { outputRange } from './further-models.js';
import { inputBound, loweredOutput, mayLowerOutput, type Quote } from './quote.js';
import type { CallRequest } from './request.js';

// What a call takes from its budgets' `max_tokens`.

interface Bounds extends Pick<Quote, 'output_limit'> {
  readonly further?: readonly FurtherModel[];
}

const limitsTokens = ({ budget }: OpenAllowance): boolean => budget.max_tokens !== undefined;

/** The longest answer, if anything bounds it. A call that states only its cost has no tokens to hold. */
function outputBound(
  model: Model,
  request: CallRequest,
  { output_limit, further = [] }: Bounds,
): number | undefined {
  const limit = output_limit ?? request.max_output_tokens;
  if (request.kind !== 'chat' || request.worst_case !== undefined) return limit ?? 0;
  return limit ?? outputRange(model, further).longest;
}

/** Nothing, unless one of the budgets limits tokens. */
export function tokensHeld(
  model: Model,
  request: CallRequest,
  bounds: Bounds,
  allowances: readonly OpenAllowance[],
): number | undefined {
  if (!allowances.some(limitsTokens)) return undefined;
  return inputBound(model, request) + (outputBound(model, request, bounds) ?? 0) * request.choices;
}

/** A lower output limit, for a call that may be given one and whose longest answer does not fit. */
export function outputWithinTokens(
  model: Model,
  request: CallRequest,
  bounds: Bounds,
  allowances: readonly OpenAllowance[],
  holds: HoldSettings,
): number | undefined {
  if (request.worst_case !== undefined || !mayLowerOutput(request, holds)) return undefined;
  function outputThatFits(taken: (allowance: OpenAllowance) => number): number {
    const room = Math.min(...allowances.map((each) => (each.budget.max_tokens ?? Infinity) - taken(each)));
    return Math.floor((room - inputBound(model, request)) / request.choices);
  }
  const free = outputThatFits(({ account: { tokens = 0, held_tokens = 0 } }) => tokens + held_tokens);
  const longest = outputBound(model, request, bounds) ?? Infinity;
  if (longest <= free) return undefined;
  // Half is left for other calls. An answer is not cut very short when the next period would have room for it.
  const room = { share: Math.floor(free / 2), alone: outputThatFits(() => 0) };
  return loweredOutput(request, room, {
    longest,
    accepted: outputRange(model, bounds.further ?? []).accepted,
  });
}
