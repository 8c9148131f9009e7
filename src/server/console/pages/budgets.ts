import { accept } from '../../../core/refusal.js';
import { budgetPage, type BudgetStanding } from '../../../engine/console/reads.js';
import { html, type Html } from '../../../text/html.js';
import { list, moneyBar, pager, words } from '../parts.js';
import { pagingOf, type Show } from '../visit.js';

function budgetRow({
  name,
  budget: { per, time_zone, max_cost, each },
  period,
  account,
}: BudgetStanding): Html {
  return html`<h3>${words(name)}</h3>
    ${each === undefined ? moneyBar({ ...account, limit: max_cost }) : html`<p>Each ${words(each)} has its own. <code>holdpoint budget list</code> shows them.</p>`}
    <p class="soft">
      ${per === 'total' ? 'Never renewed' : `For ${period} (${time_zone}), renewed each ${per}`}
    </p>`;
}

export const showBudgets: Show = async (visit) => {
  const page = await budgetPage(visit.context, pagingOf(visit));
  const body = html`<h1>Budgets</h1>
    <p class="soft">Each is shared by every plan that it applies to.</p>
    ${list(page, budgetRow, 'There are no budgets. Add them under "budgets" in the policy.')}
    ${pager(visit, page, 'budgets')}`;
  return accept({ title: 'Budgets', body });
};
