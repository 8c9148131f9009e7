import { type Approval, hasGranted } from '../../../core/approvals/approval.js';
import type { ApprovalStanding } from '../reads/approvals.js';
import { type Content, html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import { actionForm, ago, dotted, labelFacts, LONG_TEXT, planLink, time, words } from '../parts.js';
import { urlOf, type Visit } from '../visit.js';

function grantsSoFar({ approvers = 1, granted_by = [] }: Approval): string {
  if (approvers === 1) return '';
  const who = granted_by.length > 0 ? `Granted so far by: ${granted_by.join(', ')}.` : 'Nobody has yet.';
  return `${approvers} different operators must grant it. ${who}`;
}

/** What has become of a request, in a sentence or two. */
export function verdict(visit: Visit, { approval, status, barred }: ApprovalStanding): Html {
  const { action, plan, decided_by = '', decided_at, granted_by = [decided_by], expires_at } = approval;
  const what = html`<strong>${words(action)}</strong>`;
  const by = (names: string): Html =>
    html`by ${words(names)} for the plan
    ${planLink(plan)}${decided_at !== undefined && html`, ${ago(visit, decided_at)}`}`;
  const granted = html`${what} was granted ${by(granted_by.join(' and '))}.`;
  const next = barred
    ? words(barred.message)
    : html`It can go ahead when the agent asks again, until ${time(expires_at)}.`;
  return {
    pending: html`${what} is still waiting. ${grantsSoFar(approval)}`,
    granted: html`${granted} ${next}`,
    used: html`${granted} The agent has gone ahead.`,
    denied: html`${what} was denied ${by(decided_by)}.`,
    expired:
      approval.status === 'granted'
        ? html`${granted} The grant has expired unused.`
        : html`The request for ${what} has expired unanswered.`,
  }[status];
}

function answerButton(visit: Visit, approval: Approval, place: 'grant' | 'deny', label: string): Html {
  const { id, action, plan, status } = approval;
  const name = visible(`${label} ${action} for ${plan}`);
  const button = html`<button class="${place === 'grant' && 'good'}" aria-label="${name}">${label}</button>`;
  return actionForm(visit, place, button, { id, seen: status });
}

export function takeBack(visit: Visit, { approval, status }: ApprovalStanding): Content {
  return status === 'granted' && answerButton(visit, approval, 'deny', 'Take back and deny');
}

/** Arguments that are cut short come with no Grant, since the rest may be what matters. */
function answers(visit: Visit, standing: ApprovalStanding, isCut: boolean): Content {
  const { approval, status, isOpen, barred } = standing;
  const readAll =
    isCut &&
    html`<a href="${urlOf('approval', { id: approval.id })}"
      >Read all of it${status === 'pending' && ' to decide'}</a
    >`;
  const grant = (label: string): Content =>
    isOpen &&
    !barred &&
    !isCut &&
    !hasGranted(approval, visit.context.caller) &&
    answerButton(visit, approval, 'grant', label);
  if (status === 'pending') {
    const { caller } = visit.context;
    const isKin = hasGranted(approval, caller) && !approval.granted_by?.includes(caller.name);
    return html`${isKin && html`<p>Your key counts as one approver with a key that has granted it.</p>`}
      ${barred && html`<p><strong>It cannot be granted.</strong> ${words(barred.message)}</p>`}
      <div class="row">${readAll} ${grant('Grant')} ${answerButton(visit, approval, 'deny', 'Deny')}</div>`;
  }
  const override = status === 'denied' && grant('Grant despite the denial');
  return html`<p role="status">${verdict(visit, standing)}</p>
    ${status === 'denied' && barred && html`<p class="soft">${words(barred.message)}</p>`}
    <div class="row">${readAll} ${takeBack(visit, standing)}</div>
    ${
      override &&
      html`<details>
        <summary>Override the denial…</summary>
        ${override}
      </details>`
    }`;
}

export function approvalCard(visit: Visit, standing: ApprovalStanding, most = LONG_TEXT): Html {
  const { approval, status } = standing;
  const { plan, requested_by, requested_at, rule } = approval;
  const text = JSON.stringify(approval.arguments, null, 2);
  return html`<h3>${words(approval.action)}</h3>
    <p class="soft">
      ${dotted(html`Plan ${planLink(plan)}`, ...labelFacts(standing.labels), html`asked by ${words(requested_by)} ${ago(visit, requested_at)}`, html`rule ${words(rule)}`)}
    </p>
    ${approval.message !== undefined && html`<p>${words(approval.message)}</p>`}
    ${status === 'pending' && (approval.approvers ?? 1) > 1 && html`<p>${grantsSoFar(approval)}</p>`}
    <pre>${words(text, most)}</pre>
    ${answers(visit, standing, text.length > most)}`;
}
