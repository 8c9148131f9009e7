import * as z from 'zod';
import { asksForApproval } from '../core/approvals/approval.js';
import type { Kind, Records } from '../core/state.js';
import { indexesOf } from '../engine/indexes.js';
import type { StoreReads } from './queries.js';
import type { RecordChange } from './workspace.js';

// Format 1 kept a plan's refusals only in its trail, and had no index of children or of answered approvals.

const refusalSchema = z.object({
  timestamp: z.iso.datetime(),
  event_type: z.enum(['call', 'tool_call']),
  result: z.literal('denied'),
  context: z.object({ code: z.string().refine((code) => !asksForApproval(code)) }),
});

/** Gives each plan the latest refusal among these audit entries. */
export async function withRefusals(
  entries: readonly { readonly plan: string; readonly entry: unknown }[],
  reads: StoreReads,
): Promise<RecordChange[]> {
  const latest = new Map<string, z.output<typeof refusalSchema>>();
  for (const { plan, entry } of entries) {
    const refusal = refusalSchema.safeParse(entry).data;
    if (refusal) latest.set(plan, refusal);
  }
  const changes: RecordChange[] = [];
  for (const [id, { timestamp, context }] of latest) {
    const before = await reads.get('plan', id);
    const refused = { code: context.code, at: Date.parse(timestamp) };
    if (before) changes.push({ kind: 'plan', id, before, after: { ...before, refused } });
  }
  return changes;
}

const PAGE = 1000;
const NEW_INDEXES = [
  ['plan', 'children'],
  ['approval', 'answered'],
] as const;

/** A change with no `before` writes all of its record's index entries. */
export async function fillIndexes(
  reads: StoreReads,
  write: (changes: RecordChange[]) => Promise<unknown>,
): Promise<void> {
  for (const [kind, index] of NEW_INDEXES) {
    for (let after: string | undefined = ''; after !== undefined;) {
      const records: Records[Kind][] = await reads.list(kind, { after, limit: PAGE });
      const listed = records.filter((record) => index in indexesOf<Kind>(kind, record));
      await write(listed.map((record) => ({ kind, id: record.id, after: record })));
      after = records[PAGE - 1]?.id;
    }
  }
}
