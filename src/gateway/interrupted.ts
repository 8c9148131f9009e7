import type { AdmittedCall } from '../core/calls/admit.js';
import type { Unfinished } from '../core/calls/hold.js';
import { modelNamed } from '../core/models/model.js';
import type { InputCounter } from '../engine/calls/tighten.js';
import type { Context } from '../engine/context.js';
import type { StreamProgress, WireCall } from './formats/format.js';

// About twice the speed of the providers' large reasoning models.
const HIDDEN_TOKENS_PER_SECOND = 200;

interface Interrupted extends AdmittedCall {
  readonly context: Context;
  readonly wire: WireCall;
  readonly counter?: InputCounter;
}

/** What a stream that ended early may have used. Nothing, where that cannot be told and the hold is charged. */
export function unfinishedUsage(
  { context: { policy, clock }, wire, ticket, hold, counter }: Interrupted,
  { input, output_bytes }: StreamProgress = { output_bytes: 0 },
): Unfinished | undefined {
  if (!wire.streams || policy.providers.get(ticket.provider ?? '')?.stops_on_hang_up === false)
    return undefined;
  const model = modelNamed(policy, ticket.model);
  const seconds = Math.max(0, clock.now() - (hold.admitted_at ?? 0)) / 1000;
  const hiddenRate = model.reasoning === false ? 0 : HIDDEN_TOKENS_PER_SECOND * (wire.bounds.choices ?? 1);
  return {
    input,
    input_bound: input ? undefined : counter?.recall(model),
    // No token is shorter than a byte.
    seen_tokens: output_bytes,
    hidden_tokens: Math.ceil(seconds * hiddenRate),
  };
}
