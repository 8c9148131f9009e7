import * as z from 'zod';
import { isMapping } from '../json.js';
import { APIS } from '../models/model.js';
import { countSchema } from '../plans/guardrails.js';
import type { RequestLength } from './capabilities.js';

export const nameSchema = z.string().min(1).max(1000);

const flag = z.boolean().optional();

const needsSchema = z.strictObject({
  tool_calling: flag,
  reasoning: flag,
  vision: flag,
  min_context_tokens: countSchema.optional(),
  api: z.enum([...APIS, 'any']).optional(),
  /** The request's own length: a number of tokens, or what `requestNeeds` gives. */
  length: z
    .union(
      [
        countSchema,
        z.custom<RequestLength>((value) => isMapping(value) && typeof value.count === 'function'),
      ],
      {
        error: 'must be a number of tokens',
      },
    )
    .transform((length): RequestLength =>
      typeof length === 'number' ? { at_most: length, count: () => length, counted: length } : length,
    )
    .optional(),
});

export const routeRequestSchema = z.strictObject({
  tier: nameSchema.optional(),
  /** A model that the task names outright. */
  model: nameSchema.optional(),
  /** The worker's default model, in place of the policy's `default_model`. */
  worker_model: nameSchema.optional(),
  /** Whether the worker runs everything on its model. */
  pin: flag,
  needs: needsSchema.optional(),
});

export type RouteInput = z.input<typeof routeRequestSchema>;
export type RouteRequest = z.output<typeof routeRequestSchema>;
