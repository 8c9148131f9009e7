import type { Admission } from '../../core/calls/admit.js';
import type { CallRequest } from '../../core/calls/request.js';
import type { Lineage } from '../../core/plans/plan.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { describeWarnings } from '../../core/sessions/guards.js';
import { ask, useGrants } from '../asking.js';
import type { Context } from '../context.js';
import type { Transaction } from '../store.js';

interface Asking {
  readonly request: CallRequest;
  readonly admission: Admission;
  readonly lineage: Lineage;
  /** What the call's hold would be named. A new approval is named after it. */
  readonly holdId: string;
}

/** Uses an operator's grant for a guarded model, which then holds for the rest of the plan. */
export function obtainConsent(
  context: Context,
  transaction: Transaction,
  { request, admission, lineage, holdId }: Asking,
): Outcome<Lineage> {
  const { model, unconsented: warnings } = admission;
  const [first] = warnings;
  if (!first) return accept(lineage);
  const needed = `${describeWarnings(warnings)}\nIt needs consent.`;
  // Nobody is asked about a fallback: by the time of an answer, the outage is over.
  if (request.fallback !== undefined) return refuse('consent_required', needed, { rule: first.rule });

  const [own, ...ancestors] = lineage;
  const approval = ask(context, transaction, {
    id: holdId.replace(/^hold/, 'apr'),
    plan: own.id,
    alone: request.alone,
    action: 'use_model',
    arguments: { model: model.name, warnings: warnings.map(({ message }) => message) },
    rule: first.rule,
  });
  const consents = [...(own.consents ?? []), { model: model.name, warnings }];
  return (
    useGrants(transaction, [approval], 'consent_required', () => needed) ??
    accept([{ ...own, consents }, ...ancestors])
  );
}
