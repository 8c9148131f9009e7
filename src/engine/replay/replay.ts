import { applyGrants } from '../../core/plans/guardrails.js';
import { raiseCounters } from '../../core/plans/metadata.js';
import { newPlan } from '../../core/plans/plan.js';
import type { Policy } from '../../core/policy.js';
import { accept, refuse } from '../../core/refusal.js';
import { admitTools, needsConfirmation } from '../../core/tools/tool-calls.js';
import type { Context } from '../context.js';
import { openLineage, planOrNew, started } from '../lineage.js';
import type { Store } from '../store.js';
import { replayCall, replayEnd } from './calls.js';
import { readRecorded, type Recorded } from './recorded.js';
import { type Finding, type ReplayReport, ReportBuilder } from './report.js';
import { changeOf, saveBooks, type World } from './world.js';

export interface ReplayOptions {
  /** In milliseconds since 1970. Earlier traffic stands as it was, and only counts against the limits. */
  readonly since?: number;
  /** How many changes to list one by one. Default: 100. */
  readonly limit?: number;
  readonly onProgress?: (progress: { readonly entries: number; readonly timestamp: string }) => void;
}

function replayTools(world: World, recorded: Recorded): void {
  const { context, transaction, settled } = world;
  const {
    plan,
    allowed,
    at,
    facts: { parent, tools = [], approvals = [] },
  } = recorded;
  const opened = openLineage(context, transaction, { plan, parent });
  if (!opened.ok) return;
  const counted = admitTools(context.policy, opened.value, tools, at);
  const unapproved =
    approvals.length === 0 && tools.find((tool) => needsConfirmation(context.policy, opened.value, tool));
  const decided =
    counted.ok && unapproved
      ? refuse('confirmation_required', `"${unapproved.name}" would wait for approval.`)
      : counted;
  const names = tools.map(({ name }) => name).join(', ');
  if (!settled)
    world.note({
      type: 'decision',
      subject: 'tool_call',
      change: changeOf(recorded, 'tool_call', names, decided.ok ? accept(names) : decided),
    });
  const goes = settled ? allowed : decided.ok;
  const after = counted.ok ? counted.value : opened.value;
  saveBooks(world, { lineage: goes ? started(after, at) : opened.value });
}

function replayEntry(world: World, recorded: Recorded): void {
  const { context, transaction } = world;
  const { plan: id, facts } = recorded;
  switch (recorded.event) {
    case 'call':
      return replayCall(world, recorded);
    case 'settlement':
    case 'release':
    case 'expiry':
      return replayEnd(world, recorded);
    case 'tool_call':
      return replayTools(world, recorded);
    case 'preflight':
      return transaction.put(
        'plan',
        newPlan(id, applyGrants(context.policy.guardrails, facts.grants ?? null)),
      );
    case 'resume':
      return transaction.put('plan', { ...planOrNew(context, transaction, id), started_at: undefined });
    case 'plan_stop':
      return transaction.put('plan', { ...planOrNew(context, transaction, id), stopped: true });
    case 'metadata_load': {
      const plan = transaction.get('plan', id) ?? newPlan(id, null);
      const counters = raiseCounters(plan.counters, facts.counters ?? {});
      return transaction.put('plan', { ...plan, guardrails: facts.guardrails ?? plan.guardrails, counters });
    }
  }
}

function withEveryTierActive(policy: Policy): Policy {
  const active = <T>(tiers: ReadonlyMap<string, T>): Map<string, T> =>
    new Map([...tiers].map(([name, tier]) => [name, { ...tier, mode: 'active' }]));
  const { routing } = policy;
  return {
    ...policy,
    routing: { ...routing, mode: 'active', tiers: active(routing.tiers), dropped: active(routing.dropped) },
  };
}

const PAGE = 2000;

/**
 * Decides the recorded traffic again under the context's policy, in order, by the same functions that decided
 * it then. The store is only read. The books that it keeps go to `scratch`, so that memory stays flat.
 */
export async function replay(
  context: Context,
  scratch: Store,
  { since = -Infinity, limit = 100, onProgress }: ReplayOptions = {},
): Promise<ReplayReport> {
  const report = new ReportBuilder(limit);
  const active = withEveryTierActive(context.policy);
  const caller = { name: 'replay' };
  for (let [after, entries] = [0, 0]; ;) {
    const page = await context.store.readAudit({ after, limit: PAGE });
    // Entries that were loaded from elsewhere are only claims, and were no traffic of this store.
    const traffic = page.filter(({ origin }) => origin !== 'loaded').map(readRecorded);
    const findings = await scratch.transact([], (transaction) => {
      const found: Finding[] = [];
      const note = (finding: Finding): void => void found.push(finding);
      for (const recorded of traffic) {
        const then = { ...context, caller, clock: { now: () => recorded.at } };
        replayEntry({ context: then, active, transaction, settled: recorded.at < since, note }, recorded);
      }
      return found;
    });
    for (const finding of findings) report.add(finding);
    onProgress?.({ entries: (entries += page.length), timestamp: traffic.at(-1)?.timestamp ?? '' });
    const last = page[PAGE - 1];
    if (!last) return report.build();
    after = last.position;
  }
}
