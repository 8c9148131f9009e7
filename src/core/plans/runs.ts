import type { Caller } from '../caller.js';
import { sha256 } from '../hash.js';
import type { PlanReference } from './lineage.js';

/** A client's own ids for one run of an agent. */
export interface RunIds {
  readonly id: string;
  /** The subagent that is acting, if one is. */
  readonly agent?: string;
  /** The subagent that started that one. */
  readonly parent_agent?: string;
}

/** Three of these fit in a plan's id. Neither form has a separator in it, and only a hash starts with "~". */
const partOf = (text: string): string =>
  /^[\w.-]{1,64}$/.test(text) ? text : `~${sha256(JSON.stringify(text)).slice(0, 32)}`;

/**
 * The plan of a run is `run:KEY:ID`, or `run:ID` for a caller with no key, and a subagent's adds `/AGENT`.
 * A run is a child of its key's plan, if the key has one.
 */
export function planOfRun({ name, role, plan }: Caller, { id, agent, parent_agent }: RunIds): PlanReference {
  const run = `run:${role === undefined ? '' : `${partOf(name)}:`}${partOf(id)}`;
  const above = plan === undefined ? [] : [plan];
  if (!agent) return { plan: run, under: above };
  const parent = parent_agent && parent_agent !== agent ? [`${run}/${partOf(parent_agent)}`] : [];
  return { plan: `${run}/${partOf(agent)}`, under: [...parent, run, ...above] };
}

/** The name of the key whose run would have this plan. */
export const keyOfRunPlan = (plan: string): string | undefined => /^run:([\w.-]{1,64}):/.exec(plan)?.[1];

/** The plan of the run that a plan is, or is a subagent of. */
export function runPlanOf(plan: string): string | undefined {
  return /^run:[^/]+/.exec(plan)?.[0];
}
