import type { BudgetAlert } from '../../core/budgets/view.js';
import type { CallAllowed, CallDenied } from '../../core/calls/events.js';
import type { DomainEvent } from '../../core/events.js';
import type { ToolsAllowed, ToolsDenied } from '../../core/tools/events.js';
import type { Path } from '../../core/faults.js';
import { applyGrants, type Guardrails } from '../../core/plans/guardrails.js';
import { valueAt } from '../../testing/value-at.js';
import { noteModelsOfCall } from './model-rules.js';
import type { CoverageRecorder } from './recorder.js';
import { toolObserver } from './tools.js';

/** Notes the rule behind each of the engine's events, so that calls, tools, tasks and workers all count. */
export function coverageObserver(recorder: CoverageRecorder): (event: DomainEvent) => void {
  const ancestors = new Map<string, readonly string[]>();
  const grants = new Map<string, Guardrails | null>();
  const loaded = new Set<string>();

  /** Whether a plan has this guardrail from the policy, rather than from a load or a gate's grant. */
  const inherits = (plan: string, at: Path): boolean =>
    !loaded.has(plan) && valueAt(grants.get(plan), at.slice(1)) === undefined;

  function noteLimit({ rule = '', facts: { details } }: CallDenied | ToolsDenied): void {
    const at = rule.split('.');
    if (at[0] === 'guardrails' && typeof details?.plan === 'string' && inherits(details.plan, at))
      recorder.note(at);
  }

  function noteCall(event: CallAllowed | CallDenied): void {
    const { request, session } = event.facts;
    noteModelsOfCall(recorder, event);
    if (event.result === 'allowed')
      return recorder.routed({ ...request, model: event.facts.model, source: event.facts.source });
    const { rule, shortfall, consent, approvals } = event;
    if (rule?.startsWith('routing.')) recorder.routed({ ...request, source: 'capability_blocked' });
    else if (consent && approvals?.length && event.facts.code === 'consent_required')
      recorder.guarded(consent.model, session?.display_provider);
    else if (shortfall?.kind === 'budget') {
      const at = ['budgets', shortfall.name, rule?.split('.').at(-1) ?? ''];
      recorder.note(at[2] === 'max_cost' ? at.slice(0, 2) : at, at);
    } else noteLimit(event);
  }

  const noteToolRules = toolObserver(recorder);
  function noteTools(event: ToolsAllowed | ToolsDenied): void {
    const lineage = [event.plan, ...(ancestors.get(event.plan) ?? [])];
    noteToolRules(event, (at) => lineage.some((plan) => inherits(plan, at)));
    if (event.result === 'denied') noteLimit(event);
  }

  function noteAlert({ budget, percent }: BudgetAlert): void {
    const index = recorder.policy.budgets.get(budget)?.alert_at_percent?.indexOf(percent) ?? -1;
    recorder.note(['budgets', budget, 'alert_at_percent', index]);
  }

  function noteReceiver(name: string | undefined): void {
    recorder.note(['notify', recorder.policy.notify.findIndex(({ url_env }) => url_env === name)]);
  }

  return (event) => {
    if (event.type === 'plan_opened') ancestors.set(event.plan, event.ancestors);
    else if (event.type === 'preflight') grants.set(event.plan, event.facts.grants);
    else if (event.type === 'plan_set')
      grants.set(event.plan, applyGrants(grants.get(event.plan) ?? null, event.facts.guardrails));
    else if (event.type === 'metadata_load' && event.facts.guardrails) loaded.add(event.plan);
    else if (event.type === 'call') noteCall(event);
    else if (event.type === 'tool_call') noteTools(event);
    else if (event.type === 'budget_alert') noteAlert(event.alert);
    else if (event.type === 'webhook_queued') noteReceiver(event.webhook.receiver);
  };
}
