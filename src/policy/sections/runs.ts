import * as z from 'zod';
import type { RunSettings } from '../../core/policy.js';
import { headerNameSchema, holdsCredential } from '../header-names.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import type { Member } from '../section.js';

const DEFAULT_HEADERS = ['x-claude-code-session-id', 'session-id', 'x-session-id'];

export const runsSchema = z.strictObject({
  headers: z
    .array(
      headerNameSchema.refine((name) => !holdsCredential(name), {
        error: 'must not be a header that holds a credential, since its value becomes the id of a plan',
      }),
    )
    .nullish()
    .describe(`The headers that hold a client's own run id, if any. Default: ${DEFAULT_HEADERS.join(', ')}.`)
    .register(FACTS, {
      items: {
        added: ['other', 'Calls that share the header {item} are now one plan.'],
        removed: ['looser', 'Calls that share the header {item} no longer share the limits of one plan.'],
      },
      untried: UNTRIED.outages,
    }),
});

export function readRuns(member: Member): RunSettings {
  const headers = member.section(runsSchema).read('headers') ?? DEFAULT_HEADERS;
  return { headers: headers.map((name) => name.toLowerCase()) };
}
