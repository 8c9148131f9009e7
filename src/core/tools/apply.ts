import type { ToolsAllowed } from '../events.js';
import { lineageIn, started } from '../plans/lineage.js';
import { put, type State, type Write } from '../state.js';
import { NO_HISTORY, remember } from './history.js';
import { countToolUse } from './tool-calls.js';

/** Counts allowed tool calls in the plan and its ancestors, in the root's history, and in the rules' counters. */
export function countTools(state: State, { plan: id, at, facts: { tools } }: ToolsAllowed): Write[] {
  const plans = lineageIn(state, id).map((plan, index, { length }) => {
    const counted = tools.reduce(countToolUse, started(plan, at));
    if (index < length - 1) return counted;
    return { ...counted, tool_history: tools.reduce(remember, plan.tool_history ?? NO_HISTORY) };
  });
  const counts = new Map<string, number>();
  for (const counter of tools.flatMap(({ counters = [] }) => counters))
    counts.set(counter, (counts.get(counter) ?? state.get('tool_count', counter)?.calls ?? 0) + 1);
  return [
    ...plans.map((plan) => put('plan', plan)),
    ...Array.from(counts, ([counter, calls]) => put('tool_count', { id: counter, calls })),
  ];
}
