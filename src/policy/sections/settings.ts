// The sections that are plain values, each of which needs no more than its schema.
import * as z from 'zod';
import { waitSecondsSchema } from '../../core/input.js';
import { headerNameSchema, holdsCredential } from '../header-names.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import { textSchema } from '../section.js';

export const holdsSchema = z.strictObject({
  fit_output: z
    .boolean()
    .default(false)
    .describe("Lower a caller's output limit to what can be paid, in place of refusing.")
    .register(FACTS, {
      noun: 'Whether an output limit is lowered to what can be paid',
      loosestFirst: [true, false],
      untried: UNTRIED.waits,
    }),
  wait_seconds: waitSecondsSchema
    .default(0)
    .describe('How long a call waits for running calls to settle, in place of budget_held.')
    .register(FACTS, { noun: 'The longest wait for held money, in seconds,', untried: UNTRIED.waits }),
});

export const approvalsSchema = z.strictObject({
  wait_seconds: waitSecondsSchema
    .default(0)
    .describe('How long a request stays open for an operator to answer.')
    .register(FACTS, { noun: 'The longest wait for an operator, in seconds,', untried: UNTRIED.waits }),
});

const DEFAULT_HEADERS = ['x-claude-code-session-id', 'session-id', 'x-session-id'];

export const runsSchema = z.strictObject({
  headers: z
    .array(
      headerNameSchema.refine((name) => !holdsCredential(name), {
        error: 'must not be a header that holds a credential, since its value becomes the id of a plan',
      }),
    )
    .nullish()
    .transform((names) => names?.map((name) => name.toLowerCase()) ?? DEFAULT_HEADERS)
    .describe(
      `The headers that hold a client's own run id, if any. Default: ${DEFAULT_HEADERS.join(', ')}. With an empty list, a conversation is no run either.`,
    )
    .register(FACTS, {
      items: {
        added: ['other', 'Calls that share the header {item} are now one plan.'],
        removed: ['looser', 'Calls that share the header {item} no longer share the limits of one plan.'],
      },
      untried: UNTRIED.outages,
    }),
});

const followUpSchema = z.strictObject({
  prompt: textSchema.describe('What to ask about the segment.'),
  tier: textSchema.optional().describe('The tier that does the work.'),
});

export const mediaSchema = z.strictObject({
  journal: textSchema
    .default('journal')
    .describe('The folder of recordings, relative to this file.')
    .register(FACTS, { noun: 'The folder of recordings', untried: UNTRIED.outside }),
  preserve_all: z
    .boolean()
    .default(true)
    .describe('Whether silent audio is kept.')
    .register(FACTS, { noun: 'Whether recordings with nothing in them are kept' }),
  transcribe_model: textSchema
    .optional()
    .describe('The model that transcribes speech.')
    .register(FACTS, { noun: 'The model that transcribes speech' }),
  transcribe_video: z
    .boolean()
    .default(false)
    .describe("Whether a video's speech is transcribed too.")
    .register(FACTS, { noun: "Whether a video's sound is transcribed" }),
  describe_tier: textSchema
    .optional()
    .describe('The tier that describes screen frames.')
    .register(FACTS, { noun: 'The tier that describes screens' }),
  follow_up: z
    .array(followUpSchema)
    .nullish()
    .transform((tasks) => tasks ?? [])
    .describe('Tasks to queue for each processed segment.')
    .register(FACTS, { noun: 'The list of follow-ups' }),
});

export const retentionSchema = z.strictObject({
  days: z
    .int()
    .min(1)
    .max(36_500)
    .describe('How many days finished history is kept.')
    .register(FACTS, { noun: 'The number of days that finished history is kept' }),
  archive: textSchema
    .optional()
    .describe('A folder, relative to this file, that history is written to before it is removed.')
    .register(FACTS, { noun: 'The folder that old history is written to' }),
});
