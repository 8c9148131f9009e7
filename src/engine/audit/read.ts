import { refuseRole } from '../../core/access/permissions.js';
import type { AuditEntry, AuditOrigin } from '../../core/audit/entry.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { eachLink, eachRecord, type Store } from '../store.js';
import { type AuditHead, type AuditVerdict, verifyAudit } from './verify.js';

export interface ExportedEntry extends AuditEntry {
  readonly plan: string;
  readonly seq: number;
  readonly origin: AuditOrigin;
  readonly hash: string;
}

async function* eachHead(store: Store): AsyncGenerator<AuditHead> {
  for await (const { id, trail } of eachRecord(store, 'plan')) yield { plan: id, head: trail.head };
}

async function* eachEntry(store: Store, onlyPlan?: string): AsyncGenerator<ExportedEntry> {
  for await (const { plan, seq, origin, entry, hash } of eachLink(store, onlyPlan)) {
    yield { plan, seq, origin, ...(JSON.parse(entry) as AuditEntry), hash };
  }
}

export function auditHeads({ caller, store }: Context): Outcome<AsyncIterable<AuditHead>> {
  return refuseRole(caller, 'audit.heads') ?? accept(eachHead(store));
}

/** Every entry, in order, for all plans or for one. */
export function exportAudit(
  { caller, store }: Context,
  plan?: string,
): Outcome<AsyncIterable<ExportedEntry>> {
  return refuseRole(caller, 'audit.export') ?? accept(eachEntry(store, plan));
}

export async function checkAudit(
  { caller, store }: Context,
  heads?: readonly AuditHead[],
): Promise<Outcome<AuditVerdict>> {
  return refuseRole(caller, 'audit.verify') ?? accept(await verifyAudit(store, heads));
}
