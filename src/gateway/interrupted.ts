import type { AdmittedCall } from '../core/calls/admit.js';
import type { Unfinished } from '../core/calls/usage.js';
import { modelNamed } from '../core/models/model.js';
import type { Context } from '../engine/context.js';
import type { CallBounds, StreamProgress, WireCall } from './apis/api.js';
import type { SentInput } from './input-count.js';

// About twice the speed of the providers' large reasoning models.
const HIDDEN_TOKENS_PER_SECOND = 200;

/** What a call still needs to know of its request once the body is gone. */
export type Asked = Pick<WireCall, 'streams'> & Pick<CallBounds, 'choices' | 'max_output_tokens'>;

export const askedIn = ({ streams, bounds: { choices, max_output_tokens } }: WireCall): Asked => ({
  streams,
  choices,
  max_output_tokens,
});

interface Interrupted extends AdmittedCall {
  readonly context: Context;
  readonly asked: Asked;
  readonly input?: SentInput;
}

/** What a stream that ended early may have used. Nothing, where that cannot be told and the hold is charged. */
export function unfinishedUsage(
  { context: { policy, clock }, asked, ticket, hold, input: sent }: Interrupted,
  { input, output_bytes }: StreamProgress = { output_bytes: 0 },
): Unfinished | undefined {
  if (!asked.streams || policy.providers.get(ticket.provider ?? '')?.stops_on_hang_up === false)
    return undefined;
  const model = modelNamed(policy, ticket.model);
  const seconds = Math.max(0, clock.now() - (hold.admitted_at ?? 0)) / 1000;
  const hiddenRate = model.reasoning === false ? 0 : HIDDEN_TOKENS_PER_SECOND * (asked.choices ?? 1);
  return {
    input,
    input_bound: input ? undefined : sent?.bound,
    // No token is shorter than a byte.
    seen_tokens: output_bytes,
    hidden_tokens: Math.ceil(seconds * hiddenRate),
  };
}
