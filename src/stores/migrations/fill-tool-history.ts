import * as z from 'zod';
import { NO_HISTORY, remember } from '../../core/tools/history.js';
import type { Plan } from '../../core/plans/plan.js';
import type { RecordChange } from '../workspace.js';

// Format 1 named a plan's tools only in its trail. Rules with `after` or `more_than` read them from the tree's root.

const allowedSchema = z.object({
  event_type: z.literal('tool_call'),
  result: z.literal('allowed'),
  context: z.object({
    tools: z.array(z.object({ name: z.string(), aliases: z.array(z.string()).optional() })),
  }),
});

/** Adds the tools that these audit entries allowed to the histories of their plans' roots. */
export async function withToolHistory(
  entries: readonly { readonly plan: string; readonly entry: unknown }[],
  stored: (id: string) => Promise<Plan | undefined>,
): Promise<RecordChange[]> {
  const read = new Map<string, Plan | undefined>();
  async function find(id: string): Promise<Plan | undefined> {
    if (!read.has(id)) read.set(id, await stored(id));
    return read.get(id);
  }
  const roots = new Map<string, Plan>();
  for (const { plan, entry } of entries) {
    const tools = allowedSchema.safeParse(entry).data?.context.tools;
    if (!tools) continue;
    const id = (await find(plan))?.ancestors?.at(-1) ?? plan;
    const root = roots.get(id) ?? (await find(id));
    if (!root) continue;
    const tool_history = tools.reduce(
      (history, tool) => remember({ rules: [] }, history, tool),
      root.tool_history ?? NO_HISTORY,
    );
    roots.set(id, { ...root, tool_history });
  }
  return Array.from(roots, ([id, after]) => ({ kind: 'plan', id, before: read.get(id), after }));
}
