import * as z from 'zod';
import { asksForApproval } from '../../core/approvals/approval.js';
import type { Kind } from '../../core/state.js';
import { indexesOf } from '../../engine/indexes.js';
import type { StoreReads } from '../queries.js';
import type { RecordChange } from '../workspace.js';
import { changeEach, type MigratingTables } from './tables.js';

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

/** A change with no `before` writes all of its record's index entries. */
export async function fillIndexes(tables: MigratingTables): Promise<void> {
  const fill = (kind: Kind, index: string): Promise<void> =>
    changeEach(tables, kind, (after) =>
      index in indexesOf(kind, after) ? [{ kind, id: after.id, after }] : [],
    );
  await fill('plan', 'children');
  await fill('approval', 'answered');
}
