// The ways in which a plan's use is measured against a limit.
import type { Refusal } from '../refusal.js';
import { followLoops, type Loops } from '../tools/history.js';
import { namesExactly, type ToolName } from '../tools/names.js';

/** What a plan has used so far. */
export interface PlanUse extends Loops {
  readonly counters: {
    readonly steps: number;
    readonly tool_calls: number;
    readonly calls: Readonly<Partial<Record<string, number>>>;
  };
  readonly started_at?: number;
}

/** What a request would add. A limit on something that is left out is not checked. */
export interface Work {
  readonly now?: number;
  readonly steps?: number;
  readonly calls?: PlanUse['counters']['calls'];
  readonly tools?: readonly (ToolName & { readonly fingerprint: string })[];
}

export interface Measured {
  readonly limit: number;
  /** The plan that has the limit. */
  readonly plan: PlanUse;
  /** Its descendants, down to the one that does the work. */
  readonly below: readonly PlanUse[];
  /** The tools that may be repeated freely. */
  readonly exempt: readonly string[];
}

export interface Excess {
  /** Continues a sentence that starts with the plan. */
  readonly predicate: string;
  readonly details: Refusal['details'];
  /** What to do about the limit at this path. Default: raise it, or end the run. */
  readonly remedy?: (rule: string) => string;
}

export type Measure = (measured: Measured, work: Work) => Excess | undefined;

/** A counter, to which some work adds. `things` is what it counts, in the plural. */
export function counting(
  things: string,
  usedBy: (plan: PlanUse) => number | undefined,
  wantedBy: (work: Work) => number | undefined,
): Measure {
  return ({ limit, plan }, work) => {
    const [used = 0, wanted] = [usedBy(plan), wantedBy(work)];
    if (wanted === undefined || used + wanted <= limit) return undefined;
    const predicate = `has used ${used} of its ${limit} ${things}, and this needs ${wanted} more`;
    return { predicate, details: { used, wanted } };
  };
}

export const timing: Measure = ({ limit, plan }, { now }) => {
  if (now === undefined) return undefined;
  const used = Math.max(0, now - (plan.started_at ?? now)) / 1000;
  if (used < limit) return undefined;
  const predicate = `may run for ${limit} seconds, and started ${used} seconds ago`;
  return { predicate, details: { used } };
};

/** Doing the same thing over and over. `times` is how often in a row, with the latest tool call. */
export function looping(
  times: (loops: Loops) => number,
  allows: (tool: string, limit: number) => string,
): Measure {
  return ({ limit, plan, below, exempt }, { tools = [] }) => {
    // A sibling's call may break an ancestor's streak while a plan below it goes on looping.
    let line: readonly Loops[] = [plan, ...below];
    for (const tool of tools) {
      line = line.map((loops) => followLoops(loops, tool.fingerprint));
      const count = Math.max(...line.map(times));
      if (count <= limit || namesExactly(exempt, tool)) continue;
      const predicate = `allows ${allows(tool.name, limit)}`;
      const remedy = (rule: string): string => `Try something else, or raise its ${rule}.`;
      return { predicate, details: { tool: tool.name, used: count - 1 }, remedy };
    }
    return undefined;
  };
}
