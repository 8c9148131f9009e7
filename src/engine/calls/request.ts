import * as z from 'zod';
import { callSchema } from '../../core/calls/request.js';
import type { CallKind } from '../../core/plans/guardrails.js';
import {
  furtherModelSchema,
  MOST_FURTHER_MODELS,
  priceOptionsSchema,
} from '../../modules/pricing/options.js';

export const callRequestSchema = callSchema
  .extend({
    options: priceOptionsSchema.optional(),
    further_models: z.array(furtherModelSchema).max(MOST_FURTHER_MODELS).optional(),
  })
  .refine(
    (call) => (call.input_tokens ?? call.images ?? call.audio_seconds ?? call.worst_case) !== undefined,
    {
      path: ['input_tokens'],
      error: 'must be given, or else images, audio_seconds or worst_case, so that the cost has a bound',
    },
  )
  .transform((call) => {
    const kind: CallKind =
      call.kind ?? (call.images ? 'image' : call.audio_seconds ? 'transcription' : 'chat');
    const request = Object.assign(call, { kind });
    if (kind === 'image') request.images ||= call.choices;
    return request;
  });

/** A call that an agent means to make: for which plan, on which model, and the most that it can use. */
export type CallInput = z.input<typeof callRequestSchema>;
