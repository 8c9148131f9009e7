import { type Approval, statusOf } from '../../../core/approvals/approval.js';
import { accept } from '../../../core/refusal.js';
import { findApproval } from '../../../engine/console/reads.js';
import { html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import { actionForm, ago, dotted, LONG_TEXT, notice, planLink, time, words } from '../parts.js';
import { idIn, type Show, urlOf, type Visit } from '../visit.js';

function grantsSoFar({ approvers = 1, granted_by = [] }: Approval): string {
  if (approvers === 1) return '';
  const who = granted_by.length > 0 ? `Granted so far by: ${granted_by.join(', ')}.` : 'Nobody has yet.';
  return `${approvers} different operators must grant it. ${who}`;
}

/** Read from the store and not the URL, so that a crafted link cannot show a false notice. */
export function verdictNotice({ context }: Visit, approval: Approval): Html {
  const what = html`<strong>${words(approval.action)}</strong>`;
  const by = html`by ${approval.decided_by} for the plan ${planLink(approval.plan)}`;
  return notice(
    {
      pending: html`${what} is still waiting. ${grantsSoFar(approval)}`,
      granted: html`${what} was granted ${by}. It can go ahead when the agent asks again, until
      ${time(approval.expires_at)}.`,
      used: html`${what} was granted ${by}, and the agent has gone ahead.`,
      denied: html`${what} was denied ${by}.`,
      expired: html`The request for ${what} has expired.`,
    }[statusOf(approval, context.clock.now())],
  );
}

/** Arguments that are cut short come with no Grant, since the rest may be what matters. */
export function approvalCard(visit: Visit, approval: Approval, most = LONG_TEXT): Html {
  const { id, plan, requested_by, requested_at, rule } = approval;
  const text = JSON.stringify(approval.arguments, null, 2);
  const name = visible(`${approval.action} for ${plan}`);
  const grant =
    text.length > most
      ? html`<a href="${urlOf('approval', { id })}">Read all of it to decide</a>`
      : actionForm(visit, 'grant', html`<button class="good" aria-label="Grant ${name}">Grant</button>`, id);
  const deny = actionForm(visit, 'deny', html`<button aria-label="Deny ${name}">Deny</button>`, id);
  const pending = statusOf(approval, visit.context.clock.now()) === 'pending';
  return html`<h3>${words(approval.action)}</h3>
    <p class="soft">
      ${dotted(html`Plan ${planLink(plan)}`, html`asked by ${words(requested_by)} ${ago(visit, requested_at)}`, html`rule ${words(rule)}`)}
    </p>
    ${approval.message !== undefined && html`<p>${words(approval.message)}</p>`}
    ${pending && (approval.approvers ?? 1) > 1 && html`<p>${grantsSoFar(approval)}</p>`}
    <pre>${words(text, most)}</pre>
    ${pending ? html`<div class="row">${grant} ${deny}</div>` : verdictNotice(visit, approval)}`;
}

export const showApproval: Show = async (visit) => {
  const found = await findApproval(visit.context, idIn(visit));
  if (!found.ok) return found;
  const body = html`<h1>Approval</h1>
    <div class="card">${approvalCard(visit, found.value, Infinity)}</div>`;
  return accept({ title: 'Approval', body });
};
