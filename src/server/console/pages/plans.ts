import { accept } from '../../../core/refusal.js';
import { type PlanStanding, recentPlans } from '../../../engine/console/reads.js';
import type { Page } from '../../../engine/store.js';
import { html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import { moneyBar } from '../bar.js';
import { ago, dotted, list, pager, planLink, tag } from '../parts.js';
import { pagingOf, PATHS, type Show, urlOf, type Visit } from '../visit.js';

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
