import type { AuditEntry } from '../../../core/audit/entry.js';
import { accept } from '../../../core/refusal.js';
import { standingOf, trailPage } from '../../../engine/console/reads.js';
import { findPlan } from '../../../engine/plans/plans.js';
import { html, type Html } from '../../../text/html.js';
import { actionForm, dotted, list, notice, pager, tag, time, words } from '../parts.js';
import { idIn, pagingOf, type Show, urlOf } from '../visit.js';
import { planFigures, stopLink } from './plans.js';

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
