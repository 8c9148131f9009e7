import type { ToolsAllowed, ToolsDenied } from '../../core/tools/events.js';
import type { Path } from '../../core/faults.js';
import { newPlan, type Plan } from '../../core/plans/plan.js';
import { roundsOf } from '../../core/tools/history.js';
import { mayName, namesExactly } from '../../core/tools/names.js';
import { CONFIRMATIONS_RULE, DEFAULT_RULE } from '../../core/tools/rules.js';
import { countToolUse, type ToolUse } from '../../core/tools/tool-calls.js';
import type { CoverageRecorder } from './recorder.js';

const CONFIRMATIONS = ['guardrails', 'required_confirmations'];
const EXEMPTIONS = ['guardrails', 'repeat_exempt'];

/** The decision that is behind each outcome. A rule that could not be evaluated has shown nothing. */
const DECISIONS: Readonly<Record<string, string>> = {
  allowed: 'allow',
  confirmation_required: 'ask',
  tool_denied: 'deny',
};

/** Notes the rules that decide tool calls. `inherits` says whether the plan has a guardrail from the policy. */
export function toolObserver(
  recorder: CoverageRecorder,
): (event: ToolsAllowed | ToolsDenied, inherits: (at: Path) => boolean) => void {
  const plans = new Map<string, Plan>();

  function noteRule(path: string, use: ToolUse, inherits: (at: Path) => boolean): void {
    const { tools, guardrails } = recorder.policy;
    if (path === DEFAULT_RULE) return recorder.note(['tools', 'default']);
    if (path !== CONFIRMATIONS_RULE)
      return recorder.note(['tools', 'rules', tools.rules.findIndex((rule) => rule.path === path)]);
    for (const [index, name] of (guardrails?.required_confirmations ?? []).entries())
      if (mayName([name], use) && inherits(CONFIRMATIONS)) recorder.note([...CONFIRMATIONS, index]);
  }

  /** An exemption decides when its tool is allowed past a limit on loops. */
  function noteExemption(id: string, use: ToolUse): void {
    const plan = countToolUse(plans.get(id) ?? newPlan(id), use);
    plans.set(id, plan);
    const {
      max_repeats = Infinity,
      max_cycles = Infinity,
      repeat_exempt = [],
    } = recorder.policy.guardrails ?? {};
    if ((plan.streak?.count ?? 0) <= max_repeats && roundsOf(plan.cycles) <= max_cycles) return;
    for (const [index, name] of repeat_exempt.entries())
      if (namesExactly([name], use)) recorder.note([...EXEMPTIONS, index]);
  }

  return (event, inherits) => {
    const decision = DECISIONS[event.result === 'allowed' ? event.result : event.facts.code];
    for (const use of event.facts.tools) {
      if (use.decision === decision) for (const path of use.rules ?? []) noteRule(path, use, inherits);
      if (event.result === 'allowed' && inherits(EXEMPTIONS)) noteExemption(event.plan, use);
    }
  };
}
