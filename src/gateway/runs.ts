import type { PlanReference } from '../core/plans/lineage.js';
import { type RunIds, planOfRun } from '../core/plans/runs.js';
import type { Context } from '../engine/context.js';
import { decodeHeader } from './headers.js';
import type { HeaderMap } from './provider.js';

function runIn(names: readonly string[], headers: HeaderMap): RunIds | undefined {
  const read = (name: string): string | undefined =>
    (Object.hasOwn(headers, name) && decodeHeader(String(headers[name] ?? ''))) || undefined;
  const id = names.map(read).find(Boolean);
  if (id === undefined) return undefined;
  // opencode gives a subagent a session of its own, and Codex a thread.
  const parentSession = read('x-parent-session-id');
  if (parentSession !== undefined && id === read('x-session-id')) return { id: parentSession, agent: id };
  const threadOf = (name: string): string | undefined =>
    id === read('session-id') && read(name) !== id ? read(name) : undefined;
  return {
    id,
    agent: read('x-claude-code-agent-id') ?? threadOf('thread-id'),
    parent_agent: read('x-claude-code-parent-agent-id') ?? threadOf('x-codex-parent-thread-id'),
  };
}

/** The plan of a request that names none: its run's, under `parent` or the key's plan, or else the key's own. */
export function unnamedPlan(
  { policy, caller }: Context,
  headers: HeaderMap,
  { parent, session_id }: { readonly parent?: string; readonly session_id?: string },
): Partial<PlanReference> {
  // A session brings its own plan.
  const run = session_id === undefined ? runIn(policy.runs.headers, headers) : undefined;
  if (run) return planOfRun({ ...caller, plan: parent ?? caller.plan }, run);
  return parent === undefined ? { plan: caller.plan } : { parent };
}
