import type { AdmittedCall } from '../../core/calls/admit.js';
import { chooseModel } from '../../core/calls/choose.js';
import type { CallRequest, InputCount } from '../../core/calls/request.js';
import type { Decision } from '../../core/decision.js';
import type { CallAllowed, CallDenied } from '../../core/calls/events.js';
import type { Model } from '../../core/models/model.js';
import type { Policy } from '../../core/policy.js';
import type { Outcome } from '../../core/refusal.js';

export type CallDecision = Decision<Outcome<AdmittedCall>>;

/** Tighter bounds on one request's input than its length in bytes. */
export interface InputCounter {
  /** From what the provider reported for the start of the same conversation. */
  recall(model: Model): number | undefined;
  /** From the provider's counting route, where it has one. Asking shows it the prompt. */
  route(model: Model): (() => Promise<number | undefined>) | undefined;
}

// With this much room for an answer, a better count is not worth a round trip.
const AMPLE_OUTPUT = 4096;

const callIn = ({ events }: CallDecision): CallAllowed | CallDenied | undefined =>
  events.find((event) => event.type === 'call');

/** Whether the call was refused over money, or had its output limited to fewer than `tokens`. */
export function isShortOfMoney(decision: CallDecision, tokens = Infinity): boolean {
  const call = callIn(decision);
  return call?.result === 'allowed'
    ? (call.facts.output_limit ?? Infinity) < tokens
    : call?.shortfall !== undefined;
}

/** The request with the best count of its input that is worth getting. `dryRun` decides without writing. */
export async function withTighterInput(
  policy: Policy,
  request: CallRequest,
  first: CallDecision,
  counter: InputCounter,
  dryRun: (request: CallRequest) => Promise<CallDecision>,
): Promise<CallRequest> {
  const choice = chooseModel(policy, request, callIn(first)?.facts.session);
  if (!choice.ok) return request;
  const { model } = choice.value;
  const counted = (by: InputCount['by'], input_tokens: number): CallRequest => ({
    ...request,
    counted: { model: model.name, by, input_tokens },
  });

  const recalled = counter.recall(model);
  const best = recalled === undefined ? request : counted('earlier_usage', recalled);
  const ask = counter.route(model);
  if (!ask || !isShortOfMoney(best === request ? first : await dryRun(best), AMPLE_OUTPUT)) return best;
  // A prompt goes to the provider only if nothing but its length, not a guard or a rule, stands in the way.
  if (!(await dryRun(counted('counting_route', 0))).outcome.ok) return best;
  const asked = await ask();
  return asked !== undefined && asked < (recalled ?? Infinity) ? counted('counting_route', asked) : best;
}
