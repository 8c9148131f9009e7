import type { AuditEntry } from '../../../core/audit/entry.js';
import { accept } from '../../../core/refusal.js';
import { type PlanStanding, recentPlans, standingOf, trailPage } from '../../../engine/console/reads.js';
import { findPlan } from '../../../engine/plans/plans.js';
import type { Page } from '../../../engine/store.js';
import { html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import {
  actionForm,
  ago,
  dotted,
  list,
  moneyBar,
  notice,
  pager,
  planLink,
  tag,
  time,
  words,
} from '../parts.js';
import { idIn, pagingOf, PATHS, type Show, urlOf, type Visit } from '../visit.js';

function counted(used: number, limit: number | undefined, noun: string): string {
  return `${used}${limit === undefined ? '' : ` of ${limit}`} ${noun}${(limit ?? used) === 1 ? '' : 's'}`;
}

export function stopLink({ plan: { id }, stopped }: PlanStanding): Html {
  if (stopped) return tag('Stopped', 'bad');
  return html`<a class="bad" href="${urlOf('stop', { id })}" aria-label="Stop ${visible(id)}">Stop…</a>`;
}

export function planFigures(visit: Visit, { plan, limits, worked_at }: PlanStanding): Html {
  const { counters, held, ancestors: [parent] = [] } = plan;
  const facts = dotted(
    counted(counters.steps, limits.max_steps, 'step'),
    counted(counters.tool_calls, limits.max_tool_calls, 'tool call'),
    plan.owner && `key ${plan.owner}`,
    parent && html`part of ${planLink(parent)}`,
    worked_at === undefined ? 'not started' : html`active ${ago(visit, worked_at)}`,
  );
  return html`${moneyBar({ spent: counters.spent, held, limit: limits.max_cost })}
    <p class="soft">${facts}</p>`;
}

export function planList(visit: Visit, page: Page<PlanStanding>): Html {
  const row = (standing: PlanStanding): Html =>
    html`<div class="row spread">
        <h3>${planLink(standing.plan.id)}</h3>
        ${stopLink(standing)}
      </div>
      ${planFigures(visit, standing)}`;
  return list(page, row, 'There are no plans. One appears with the first call of an agent.');
}

export const showPlans: Show = async (visit) => {
  const page = await recentPlans(visit.context, pagingOf(visit));
  const body = html`<h1>Plans</h1>
    <form class="row" action="${PATHS.plan}">
      <label for="id">Plan id</label><input id="id" name="id" required /><button>Open</button>
    </form>
    <p class="soft">Most recently active first. Held money is set aside for calls that are still running.</p>
    ${planList(visit, page)} ${pager(visit, page, 'plans')}`;
  return accept({ title: 'Plans', body });
};

function auditRow({ timestamp, event_type, guard_name, result, reason, context }: AuditEntry): Html {
  const { actor, code } = context ?? {};
  const facts = dotted(
    time(timestamp),
    typeof actor === 'string' && html`by ${words(actor)}`,
    guard_name && html`rule ${words(guard_name)}`,
    typeof code === 'string' && words(code),
  );
  return html`<p>
      ${result === 'denied' && tag('Refused', 'bad')}
      <strong>${words(event_type.replaceAll('_', ' '))}:</strong>
      ${words(reason ?? 'No reason was recorded.')}
    </p>
    <p class="soft">${facts}</p>`;
}

export const showPlan: Show = async (visit) => {
  const { context } = visit;
  const found = await findPlan(context, idIn(visit));
  if (!found.ok) return found;
  const { id } = found.value;
  const [standing, trail] = await Promise.all([
    standingOf(context, found.value),
    trailPage(context, found.value, pagingOf(visit)),
  ]);
  const body = html`<div class="row spread">
      <h1>Plan ${words(id)}</h1>
      ${stopLink(standing)}
    </div>
    ${standing.stopped && notice('This plan is stopped. It can start no new call or tool.')}
    <div class="card">${planFigures(visit, standing)}</div>
    <h2>Audit trail, newest first</h2>
    ${list(trail, auditRow, 'There are no entries.')} ${pager(visit, trail, 'plan', { id })}`;
  return accept({ title: `Plan ${id}`, body });
};

export const confirmStop: Show = async (visit) => {
  const found = await findPlan(visit.context, idIn(visit));
  if (!found.ok) return found;
  const { id } = found.value;
  const body = html`<div class="narrow">
    <h1>Stop the plan ${words(id)}?</h1>
    <div class="card">${planFigures(visit, await standingOf(visit.context, found.value))}</div>
    <p>
      This cannot be undone. The plan and its children can start nothing new. Calls that are running finish,
      and are charged.
    </p>
    <div class="row">
      ${actionForm(visit, 'stop', html`<button class="bad">Stop this plan</button>`, id)}
      <a href="${urlOf('plan', { id })}">Keep it going</a>
    </div>
  </div>`;
  return accept({ title: `Stop ${id}?`, body });
};
