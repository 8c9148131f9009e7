import * as z from 'zod';
import { priceOptionsSchema } from '../../modules/pricing/options.js';
import { idSchema } from '../input.js';
import { dollarsSchema } from '../money.js';
import { CALL_KINDS, type CallKind, countSchema } from '../plans/guardrails.js';
import { nameSchema, routeRequestSchema } from '../routing/route.js';

/** A hold that is not renewed for this long has lost its owner. */
export const DEFAULT_HOLD_SECONDS = 300;

const furtherModelSchema = z.strictObject({
  model: z.string().min(1).max(1000),
  /** It runs `instead` of the call's model, `after` that model has tried, or as an `advisor` to it. A `tool` is only checked. */
  runs: z.enum(['instead', 'after', 'advisor', 'tool']),
  /** Its own limit, in place of the call's. */
  max_output_tokens: countSchema.optional(),
  uses: countSchema.optional(),
  speed: priceOptionsSchema.shape.speed,
});

/** A model that a request names beside its own, for the provider to run. */
export type FurtherModelInput = z.output<typeof furtherModelSchema>;

export const MOST_FURTHER_MODELS = 32;

export const callRequestSchema = z
  .strictObject({
    plan: idSchema,
    parent: idSchema.optional(),
    budget: nameSchema.optional(),
    kind: z.enum(CALL_KINDS).optional(),

    ...routeRequestSchema.shape,
    session_id: idSchema.optional(),

    input_tokens: countSchema.optional(),
    max_output_tokens: countSchema.optional(),
    choices: z.int().min(1).max(10_000).default(1),
    images: countSchema.optional(),
    audio_seconds: z.number().min(0).max(1e9).optional(),
    worst_case: dollarsSchema.optional(),
    /** The provider adds input that the request does not show, so the model's whole window is held. */
    open_ended: z.boolean().optional(),
    options: priceOptionsSchema.optional(),
    further_models: z.array(furtherModelSchema).max(MOST_FURTHER_MODELS).optional(),

    retry: z.boolean().optional(),
    hold_seconds: z.number().positive().max(86_400).default(DEFAULT_HOLD_SECONDS),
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

/** A bound on a request's input that rests on the provider's own count, and so holds for one model only. */
export interface InputCount {
  readonly model: string;
  readonly by: 'earlier_usage' | 'counting_route';
  readonly input_tokens: number;
}

/** The further fields are the engine's own, and no caller can set them. */
export interface CallRequest extends z.output<typeof callRequestSchema> {
  /** The plan's id was made for this one call. */
  readonly alone?: boolean;
  /** As in a `PlanReference`. */
  readonly under?: readonly string[];
  /** A fallback of the tier or of the named model, to try because the first choice is unavailable. */
  readonly fallback?: string;
  readonly counted?: InputCount;
  /** The request is not valid with a lower output limit. */
  readonly least_output_tokens?: number;
  /** The key that the work is for, when a worker makes the call. */
  readonly key?: string;
  /** The task that it runs. */
  readonly task?: string;
  /** A tool at the provider may make any number of images. */
  readonly may_make_images?: boolean;
}

/** The admission of a task whose runner makes its own calls. It is no call to a provider itself. */
export const isForRunner = ({ task, worst_case }: Pick<CallRequest, 'task' | 'worst_case'>): boolean =>
  task !== undefined && worst_case !== undefined;
