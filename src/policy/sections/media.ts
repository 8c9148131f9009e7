import { resolve } from 'node:path';
import * as z from 'zod';
import type { MediaSettings } from '../../modules/media/domain/settings.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import { type Member, textSchema } from '../section.js';

const followUpSchema = z.strictObject({
  prompt: textSchema.describe('What to ask about the segment.'),
  tier: textSchema.optional().describe('The tier that does the work.'),
});

export const mediaSchema = z.strictObject({
  journal: textSchema
    .optional()
    .describe('The folder of recordings, relative to this file. Default: journal.')
    .register(FACTS, { noun: 'The folder of recordings', untried: UNTRIED.outside }),
  preserve_all: z
    .boolean()
    .optional()
    .describe('Whether silent audio is kept. Default: true.')
    .register(FACTS, { noun: 'Whether recordings with nothing in them are kept' }),
  transcribe_model: textSchema
    .optional()
    .describe('The model that transcribes speech.')
    .register(FACTS, { noun: 'The model that transcribes speech' }),
  transcribe_video: z
    .boolean()
    .optional()
    .describe("Whether a video's speech is transcribed too. Default: false.")
    .register(FACTS, { noun: "Whether a video's sound is transcribed" }),
  describe_tier: textSchema
    .optional()
    .describe('The tier that describes screen frames.')
    .register(FACTS, { noun: 'The tier that describes screens' }),
  follow_up: z
    .array(followUpSchema)
    .nullish()
    .describe('Tasks to queue for each processed segment.')
    .register(FACTS, { noun: 'The list of follow-ups' }),
});

export function readMedia(member: Member, directory: string): MediaSettings {
  const media = member.section(mediaSchema);
  return {
    journal: resolve(directory, media.read('journal') ?? 'journal'),
    preserve_all: media.read('preserve_all') ?? true,
    transcribe_model: media.read('transcribe_model'),
    transcribe_video: media.read('transcribe_video') ?? false,
    describe_tier: media.read('describe_tier'),
    follow_up: media.read('follow_up') ?? [],
  };
}
