import * as z from 'zod';
import { type AuditEntry, type AuditOrigin, EMPTY_TRAIL } from '../../core/audit/entry.js';
import { checkInput } from '../../core/input.js';
import type { Plan } from '../../core/plans/plan.js';
import type { Outcome } from '../../core/refusal.js';
import { type AuditCheckpoint, mayBePruned, PRUNING_ID } from '../../modules/retention/domain/pruning.js';
import { eachLink, eachRecord, type Store, type StoredLink } from '../store.js';
import { follows } from './chain.js';
import { entryOf } from './forms.js';

/** The end of one plan's chain at some moment. Kept elsewhere, it vouches for all that came before. */
export interface AuditHead {
  readonly plan: string;
  readonly head: string;
}

export const headsSchema = z.array(
  z.object({
    plan: z.string(),
    head: z
      .string()
      .toLowerCase()
      .regex(/^[\da-f]{64}$/, { error: 'must be 64 hexadecimal digits' }),
  }),
);

export function checkHeads(heads: unknown): Outcome<AuditHead[]> {
  return checkInput('The list of heads', headsSchema, heads);
}

export interface ChainFault {
  readonly plan: string;
  readonly seq: number | null;
  readonly message: string;
}

export interface AuditVerdict {
  readonly ok: boolean;
  readonly entries: number;
  /** How many earlier entries have been pruned. Absent when none are. */
  readonly pruned?: number;
  /** The first fault of each broken chain. */
  readonly faults: readonly ChainFault[];
}

async function checkChain(
  store: Store,
  { id, trail }: Plan,
  kept: ReadonlySet<string>,
  checkpoint: Omit<AuditCheckpoint, 'id'> = { seq: 0, hash: EMPTY_TRAIL.head },
): Promise<ChainFault | undefined> {
  const fault = (seq: number | null, message: string): ChainFault => ({ plan: id, seq, message });
  const unseen = new Set(kept);
  unseen.delete(EMPTY_TRAIL.head);
  unseen.delete(checkpoint.hash);
  let previous = { seq: checkpoint.seq, position: 0, hash: checkpoint.hash };
  for await (const link of eachLink(store, id)) {
    const seq = previous.seq + 1;
    if (link.seq > trail.length) {
      // Either the plan has moved on since it was read, or this entry is none of its own.
      if (link.seq <= ((await store.get('plan', id))?.trail.length ?? 0)) break;
      return fault(link.seq, `Entry ${link.seq} lies beyond the end that the plan records.`);
    }
    if (link.seq < seq) return fault(link.seq, `Entry ${link.seq} lies before the chain's checkpoint.`);
    if (link.seq !== seq) return fault(seq, `Entry ${seq} is missing.`);
    if (!follows(previous.hash, link)) return fault(seq, `Entry ${seq} was edited or moved.`);
    if (link.position < previous.position) return fault(seq, `Entry ${seq} was moved.`);
    unseen.delete(link.hash);
    previous = link;
  }
  if (previous.seq < trail.length)
    return fault(previous.seq + 1, `Entry ${previous.seq + 1} and those after it are missing.`);
  if (previous.hash !== trail.head) return fault(null, 'The chain does not end where the plan records.');
  const [lost] = unseen;
  const orPruned =
    checkpoint.seq > 0 ? ' If that head is older than the last pruning, look for it in the archive.' : '';
  return lost === undefined
    ? undefined
    : fault(null, `The chain no longer holds the head ${lost}, so it was rewritten or cut.${orPruned}`);
}

/** A chain that was pruned while it was read looks broken, so it is read again. Gives nothing if its plan has gone. */
async function checkLiveChain(
  store: Store,
  listed: Plan,
  kept: ReadonlySet<string>,
): Promise<{ fault?: ChainFault; pruned: number } | undefined> {
  let checkpoint = await store.get('audit_checkpoint', listed.id);
  for (let plan = listed; ;) {
    const fault = await checkChain(store, plan, kept, checkpoint);
    const pruned = checkpoint?.seq ?? 0;
    if (!fault) return { pruned };
    checkpoint = await store.get('audit_checkpoint', plan.id);
    const latest = await store.get('plan', plan.id);
    if (!latest) return undefined;
    // The plan was listed before its checkpoint was read, and may be older than that.
    if (plan !== listed && (checkpoint?.seq ?? 0) === pruned) return { fault, pruned };
    plan = latest;
  }
}

/** Checks every plan's chain, and that each of `heads` is still part of its chain. It is safe on a live store. */
export async function verifyAudit(store: Store, heads: readonly AuditHead[] = []): Promise<AuditVerdict> {
  const kept = new Map<string, Set<string>>();
  for (const { plan, head } of heads) kept.set(plan, (kept.get(plan) ?? new Set<string>()).add(head));
  const faults: ChainFault[] = [];
  let pruned = 0;
  for await (const plan of eachRecord(store, 'plan')) {
    const checked = await checkLiveChain(store, plan, kept.get(plan.id) ?? new Set());
    if (!checked) continue;
    pruned += checked.pruned;
    if (checked.fault) faults.push(checked.fault);
    kept.delete(plan.id);
  }

  const pruning = await store.get('pruning', PRUNING_ID);
  pruned += pruning?.entries ?? 0;
  const gone = new Set([...kept.keys()].filter((plan) => !mayBePruned(plan, () => pruning)));
  let entries = 0;
  let present = new Set<string>();
  for await (const { plan } of eachLink(store)) {
    entries++;
    if (present.has(plan) || gone.has(plan)) continue;
    // Empty the cache of plan ids now and then, to bound its memory.
    if (present.size > 10_000) present = new Set();
    // A plan that was pruned since this page was read has taken its links with it.
    const isOrphan =
      !(await store.get('plan', plan)) && (await store.readAudit({ plan, after: 0, limit: 1 })).length > 0;
    (isOrphan ? gone : present).add(plan);
  }
  for (const plan of gone)
    faults.push({ plan, seq: null, message: 'The plan has been removed from the store.' });
  return { ok: faults.length === 0, entries, faults, ...(pruned > 0 && { pruned }) };
}

export interface ExportedEntry extends AuditEntry {
  readonly plan: string;
  readonly seq: number;
  readonly origin: AuditOrigin;
  readonly hash: string;
}

export async function* auditHeads(store: Store, after?: string): AsyncGenerator<AuditHead> {
  for await (const { id, trail } of eachRecord(store, 'plan', { after }))
    yield { plan: id, head: trail.head };
}

export function exportedEntry(link: StoredLink): ExportedEntry {
  const { plan, seq, origin, hash } = link;
  return { plan, seq, origin, ...entryOf(link), hash };
}
