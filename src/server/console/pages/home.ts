import { accept } from '../../../core/refusal.js';
import { findApproval, pendingApprovals, recentPlans } from '../../../engine/console/reads.js';
import { html } from '../../../text/html.js';
import { list, pager } from '../parts.js';
import { pagingOf, PATHS, type Show } from '../visit.js';
import { approvalCard, verdictNotice } from './approvals.js';
import { planList } from './plans.js';
import { chartOf, LAST_DAY } from './spend.js';

export const showHome: Show = async (visit) => {
  const { context, fields } = visit;
  const id = fields.get('answered');
  const [answered, approvals, plans, chart] = await Promise.all([
    id === null ? undefined : findApproval(context, id),
    pendingApprovals(context, pagingOf(visit, 10)),
    recentPlans(context, { limit: 3 }),
    chartOf(context, LAST_DAY),
  ]);
  const count = approvals.items.length;
  const waiting = count > 0 && !fields.has('after') ? ` (${count}${approvals.next ? '+' : ''})` : '';
  const body = html`${answered?.ok && verdictNotice(visit, answered.value)}
    <div class="columns">
      <section>
        <h1>Waiting for you${waiting}</h1>
        ${list(approvals, (approval) => approvalCard(visit, approval), 'Nothing is waiting for approval.')}
        ${pager(visit, approvals, 'home')}
      </section>
      <section>
        <h2>Spend in the last 24 hours</h2>
        ${chart}
        <h2>Latest plans</h2>
        ${planList(visit, plans)} ${plans.next && html`<a href="${PATHS.plans}">All plans</a>`}
      </section>
    </div>`;
  return accept({ title: `Now${waiting}`, body });
};
