import * as z from 'zod';
import { countSchema } from '../../core/plans/guardrails.js';

export const LONGEST_OPTION = 100;
const name = z.string().min(1).max(LONGEST_OPTION).optional();
const count = z.int().min(0).optional();
const flag = z.boolean().optional();

export const priceOptionsSchema = z.strictObject({
  service_tier: name,
  speed: name,
  region: name,
  one_hour_cache: flag,
  /** Whether the request marks anything for the cache. Where that is not said, it may incur any cache write. */
  cache_control: flag,
  audio_input: flag,
  /** A file or video in the prompt, which may hold sound. */
  files: flag,
  audio_output: flag,
  chat_images: count,
  image_quality: name,
  image_size: name,
  /** The most tokens in one generated image. */
  image_tokens: count,
  /** The prompt of an image or a transcription, which only a model that is priced by the token bills. */
  prompt_tokens: count,
  searches: count,
  /** The searches need no known fee. They are held only if the price has one. */
  search_fee_optional: flag,
  search_size: name,
  /** Searches of files that the provider keeps. They are held only if the price has a fee. */
  file_searches: count,
  /** Predicted output, which is billed as output even where it is rejected. */
  predicted_tokens: count,
  /** The provider may summarise the conversation first, in a pass of its own. */
  compaction: flag,
  unnamed_models: flag,
});

/** What a request asks for that can change its price. */
export type PriceOptions = Readonly<z.output<typeof priceOptionsSchema>>;

export const furtherModelSchema = z.strictObject({
  model: z.string().min(1).max(1000),
  runs: z.enum(['instead', 'after', 'advisor', 'tool']),
  /** Its own limit, in place of the call's. */
  max_output_tokens: countSchema.optional(),
  uses: countSchema.optional(),
  speed: name,
});

export const MOST_FURTHER_MODELS = 32;

/** How a request uses a model that it names beside its own. */
export type FurtherModelOptions = z.output<typeof furtherModelSchema>;

/** The options that choose among token rates. A reply may report others than were asked for. */
export const RATE_OPTIONS = ['service_tier', 'speed', 'region'] as const;
export type RateOptions = Pick<PriceOptions, (typeof RATE_OPTIONS)[number]>;

/** The service tier, speed or region that is billed at a model's plain rates. */
export const STANDARD = 'standard';
