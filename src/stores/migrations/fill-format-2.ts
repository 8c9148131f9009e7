import * as z from 'zod';
import type { ChargeRecord } from '../../core/calls/hold.js';
import type { Guardrails } from '../../core/plans/guardrails.js';
import { timeOfEntry } from '../../engine/audit/chain.js';
import type { StoredLink } from '../../engine/store.js';
import { fillIndexes, withRefusals } from './fill-lookups.js';
import { noteGrants, withoutCopy } from './fill-plans.js';
import { withToolHistory } from './fill-tool-history.js';
import type { RecordChange } from '../workspace.js';
import { changeEach, type MigratingTables, PAGE } from './tables.js';

/** What format 1 wrote when a call was admitted, and when it ended. */
const callEntrySchema = z.object({
  event_type: z.enum(['call', 'settlement', 'release', 'expiry']),
  result: z.literal('allowed'),
  context: z.object({
    actor: z.string(),
    hold_id: z.string(),
    model: z.string(),
    request: z.object({ budget: z.string().optional() }).optional(),
    usage: z.record(z.string(), z.number()).optional(),
    cost: z
      .string()
      .regex(/^\d+\.\d{1,18}$/)
      .default('0.00'),
    estimated: z.boolean().default(false),
  }),
});

function readEntry({ origin, entry }: StoredLink): unknown {
  try {
    // Entries that were loaded with plan metadata are only claims.
    return origin === 'loaded' ? undefined : JSON.parse(entry);
  } catch {
    // A damaged entry must not keep the store shut: `audit verify` is there to report it.
    return undefined;
  }
}

/**
 * Gives each audit entry its time, each call that ended its charge and each tree its tools, and lets plans
 * follow the policy. Memory holds a page, the open calls and the gates' grants.
 */
export async function fillFormat2(tables: MigratingTables): Promise<void> {
  const open = new Map<string, ChargeRecord>();
  const grants = new Map<string, Guardrails | null>();

  /** A hold must say who was admitted and when, for the charge that its settlement will write. */
  async function completeHold({ id, key, at }: ChargeRecord): Promise<void> {
    const before = await tables.get('hold', id);
    const after = before && { ...before, key, admitted_at: at };
    if (after) await tables.write([{ kind: 'hold', id, before, after }]);
  }

  for (let after = 0; ;) {
    const links = await tables.readAudit({ after, limit: PAGE });
    const ended = new Map<string, ChargeRecord | undefined>();
    const entries = links.map((link) => ({ plan: link.plan, entry: readEntry(link) }));
    for (const [index, link] of links.entries()) {
      const parsed = entries[index]?.entry;
      noteGrants(grants, link.plan, parsed);
      const entry = callEntrySchema.safeParse(parsed).data;
      if (!entry) continue;
      const { hold_id: id, actor: key, model, request, usage, cost, estimated } = entry.context;
      const budgets = request?.budget === undefined ? [] : [request.budget];
      const at = timeOfEntry(link.entry);
      const own = { id, at, key, plan: link.plan, model, budgets, labels: {}, cost, estimated };
      if (entry.event_type === 'call') {
        open.set(id, own);
        continue;
      }
      // A call that is not open has expired, and this entry corrects its charge.
      const call = open.get(id) ?? ended.get(id) ?? (await tables.get('charge', id)) ?? own;
      open.delete(id);
      ended.set(id, entry.event_type === 'release' ? undefined : { ...call, usage, cost, estimated });
      if (entry.event_type === 'expiry') await completeHold(call);
    }
    const changes = [...ended].map(([id, charge]): RecordChange => ({ kind: 'charge', id, after: charge }));
    changes.push(...(await withToolHistory(entries, (id) => tables.get('plan', id))));
    await tables.write(changes);
    await tables.write(await withRefusals(entries, tables));
    await tables.setAuditTimes(
      JSON.stringify(links.map(({ position, entry }) => [position, timeOfEntry(entry)])),
    );
    const last = links[PAGE - 1];
    if (!last) break;
    after = last.position;
  }
  for (const call of open.values()) await completeHold(call);
  await changeEach(tables, 'plan', (plan) => withoutCopy(plan, grants));
  await fillIndexes(tables);
}
