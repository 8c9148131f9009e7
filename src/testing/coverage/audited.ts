import type { Path } from '../../core/faults.js';
import type { Guardrails } from '../../core/plans/guardrails.js';
import type { AuditLink, Store, Transaction } from '../../engine/store.js';
import { valueAt } from '../value-at.js';
import type { Routed, CoverageRecorder } from './recorder.js';

/** The part of the engine's own audit entries that tells which rule decided. */
interface Entry {
  readonly event_type: string;
  readonly guard_name: string | null;
  readonly context: {
    readonly code?: string;
    readonly source?: string;
    readonly model?: string;
    readonly approval_id?: string;
    readonly request?: Pick<Routed, 'tier' | 'worker_model'>;
    readonly session?: { readonly display_provider: string | null };
    readonly details?: { readonly plan?: string; readonly budget?: string };
    readonly tools?: readonly { readonly name: string }[];
    readonly parent?: string;
    readonly grants?: Guardrails | null;
  };
}

const CONFIRMATIONS = ['guardrails', 'required_confirmations'];

function auditReader(recorder: CoverageRecorder): (link: AuditLink, transaction: Transaction) => void {
  const grantsByPlan = new Map<string, Guardrails | null | undefined>();

  /** Whether a plan has this guardrail from the policy, rather than from a load or a gate's grant. */
  function inherits(transaction: Transaction, id: string, at: Path): boolean {
    if (grantsByPlan.has(id)) return valueAt(grantsByPlan.get(id), at.slice(1)) === undefined;
    const plan = transaction.get('plan', id);
    return !plan?.guardrails || plan.guardrails_copied === true;
  }

  function readConfirmations(transaction: Transaction, id: string, { context }: Entry): void {
    const ancestors = transaction.get('plan', id)?.ancestors ?? (context.parent ? [context.parent] : []);
    if (![id, ...ancestors].some((plan) => inherits(transaction, plan, CONFIRMATIONS))) return;
    for (const { name } of context.tools ?? []) {
      const index = recorder.policy.guardrails?.required_confirmations?.indexOf(name) ?? -1;
      if (index >= 0) recorder.note([...CONFIRMATIONS, index]);
    }
  }

  return (link, transaction) => {
    if (link.origin !== 'decision') return void grantsByPlan.delete(link.plan);
    const entry = JSON.parse(link.entry) as Entry;
    const { code, source, model, request, details, approval_id, session, grants } = entry.context;
    const rule = entry.guard_name ?? '';
    if (entry.event_type === 'preflight') grantsByPlan.set(link.plan, grants);
    if (entry.event_type === 'call')
      recorder.routed({
        ...request,
        model,
        source: rule.startsWith('routing.') ? 'capability_blocked' : source,
      });

    if (code === 'confirmation_required') readConfirmations(transaction, link.plan, entry);
    else if (code === 'consent_required' && approval_id !== undefined) {
      const asked = valueAt(transaction.get('approval', approval_id)?.arguments, ['model']);
      if (typeof asked === 'string') recorder.guarded(asked, session?.display_provider);
    } else if (rule.startsWith('budgets.') && details?.budget !== undefined) {
      recorder.note(['budgets', details.budget], ['budgets', details.budget, 'max_cost']);
    } else if (rule.startsWith('guardrails.') && details?.plan !== undefined) {
      if (inherits(transaction, details.plan, rule.split('.'))) recorder.note(rule.split('.'));
    }
  };
}

/** Reads each audit entry as it is written, so that calls, tools, tasks and workers all count. */
export function auditedStore(store: Store, recorder: CoverageRecorder): Store {
  const read = auditReader(recorder);
  const watched = (transaction: Transaction): Transaction => ({
    get: (kind, id) => transaction.get(kind, id),
    put: (kind, record) => transaction.put(kind, record),
    remove: (kind, id) => transaction.remove(kind, id),
    append(link) {
      read(link, transaction);
      transaction.append(link);
    },
  });
  return {
    ...store,
    transact: (keys, decide) => store.transact(keys, (transaction) => decide(watched(transaction))),
    claim: (query, decide) =>
      store.claim(query, (transaction, records) => decide(watched(transaction), records)),
  };
}
