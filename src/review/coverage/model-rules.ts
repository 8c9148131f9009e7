import type { CallAllowed, CallDenied } from '../../core/calls/events.js';
import type { Policy } from '../../core/policy.js';
import type { PassedOver } from '../../core/routing/candidates.js';
import { route } from '../../core/routing/route.js';
import type { CoverageRecorder } from './recorder.js';

/** Counts the model rules, and the tiers' `use_worker_default`, that are at these paths of refusals. */
export function noteModelRules(
  recorder: CoverageRecorder,
  causes: readonly { readonly rule?: string }[] = [],
): void {
  const { model_rules, routing } = recorder.policy;
  const paths = new Set(causes.map(({ rule }) => rule));
  for (const [index, { name }] of model_rules.entries())
    if (paths.has(`model_rules.${name}`)) recorder.note(['model_rules', index]);
  for (const tier of routing.tiers.keys()) {
    const at = ['routing', 'tiers', tier, 'use_worker_default'];
    if (paths.has(at.join('.'))) recorder.note(at);
  }
}

/** A refusal names one rule, so the routing of a call that was blocked is made again. */
function passedOverIn(
  policy: Policy,
  { rule = '', facts: { request, labels, session } }: CallDenied,
): readonly PassedOver[] {
  if (session || request.fallback !== undefined || !/^(routing|model_rules)\./.test(rule)) return [];
  const tokens = request.needs.length_counted;
  const length = tokens === undefined ? undefined : { at_most: tokens, count: () => tokens };
  return route(policy, { ...request, labels, needs: { ...request.needs, length } }).passed_over;
}

export function noteModelsOfCall(recorder: CoverageRecorder, event: CallAllowed | CallDenied): void {
  if (event.result === 'allowed') return noteModelRules(recorder, event.facts.passed_over);
  noteModelRules(recorder, [event, ...passedOverIn(recorder.policy, event)]);
  if (event.consent && event.facts.session?.consent.length) recorder.note(['guards', 'consent']);
}
