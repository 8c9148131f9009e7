import { resolve } from 'node:path';
import * as z from 'zod';
import type { Retention } from '../../modules/retention/domain/pruning.js';
import { FACTS } from '../key-facts.js';
import { type Member, textSchema } from '../section.js';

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

export function readRetention(member: Member, directory: string): Retention | undefined {
  const retention = member.absent ? undefined : member.open(retentionSchema);
  const [days, archive] = [retention?.read('days'), retention?.read('archive')];
  if (days === undefined) return undefined;
  return archive === undefined ? { days } : { days, archive: resolve(directory, archive) };
}
