import { amend } from '../../../core/amend.js';
import { conversationOf } from './history.js';
import type { JsonFields } from './fields.js';
import { leastOutputOf, withOutputLimit } from './fit.js';
import type { WireCall } from '../api.js';

// Below this, the cheap bound is too small to stand in a call's way.
const SHORTEST_COUNTED = 1000;

/** Adds what the three chat APIs have in common: a limit that can be lowered, and an input that can be counted. */
export function asChatCall(call: WireCall, fields: JsonFields, path: string): WireCall {
  const { input_tokens = 0, open_ended, max_output_tokens: ownLimit, further_models = [] } = call.bounds;
  // A reply's count may be that of another of the request's models.
  const isCounted = (open_ended || input_tokens >= SHORTEST_COUNTED) && further_models.length === 0;
  return amend(call, {
    bounds: { least_output_tokens: leastOutputOf(fields), ...call.bounds },
    streams: fields.stream === true,
    conversation: isCounted ? conversationOf(fields, path, open_ended) : undefined,
    async outgoing(...given) {
      const outgoing = await call.outgoing(...given);
      const [{ max_output_tokens: limit }] = given;
      if (limit === undefined || limit === ownLimit) return outgoing;
      return { ...outgoing, body: withOutputLimit(outgoing.body, fields, limit) };
    },
  });
}
