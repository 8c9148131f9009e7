// What a call takes from its budgets' `max_tokens`. `limit` is the output limit that its money allows, if that is lower.
import type { OpenAllowance } from '../budgets/account.js';
import type { Policy } from '../policy.js';
import { outputRange } from './further-models.js';
import { inputBound, loweredOutput, mayLowerOutput, type RoutedCall } from './quote.js';

/** The longest answer, if anything bounds it. A call that states only its cost has no tokens to hold. */
function outputBound({ request, model, further }: RoutedCall, limit: number | null): number | undefined {
  const hasOutput = request.kind === 'chat' && request.worst_case === undefined;
  return limit ?? request.max_output_tokens ?? (hasOutput ? outputRange(model, further).longest : 0);
}

/** Nothing, unless one of the budgets limits tokens. */
export function tokensHeld(
  call: RoutedCall,
  limit: number | null,
  allowances: readonly OpenAllowance[],
): number | undefined {
  if (allowances.every(({ budget }) => budget.max_tokens === undefined)) return undefined;
  return inputBound(call.model, call.request) + (outputBound(call, limit) ?? 0) * call.request.choices;
}

/** A lower output limit, for a call that may be given one and whose longest answer does not fit. */
export function outputWithinTokens(
  { holds }: Policy,
  call: RoutedCall,
  limit: number | null,
  allowances: readonly OpenAllowance[],
): number | undefined {
  const { request, model, further } = call;
  if (request.worst_case !== undefined || !mayLowerOutput(request, holds)) return undefined;
  function outputThatFits(taken: (allowance: OpenAllowance) => number): number {
    const room = Math.min(...allowances.map((each) => (each.budget.max_tokens ?? Infinity) - taken(each)));
    return Math.floor((room - inputBound(model, request)) / request.choices);
  }
  const free = outputThatFits(({ account: { tokens = 0, held_tokens = 0 } }) => tokens + held_tokens);
  const longest = outputBound(call, limit) ?? Infinity;
  if (longest <= free) return undefined;
  // Half is left for other calls. An answer is not cut very short when the next period would have room for it.
  const room = { share: Math.floor(free / 2), alone: outputThatFits(() => 0) };
  return loweredOutput(request, room, { ...outputRange(model, further), longest });
}
