import { accept } from '../../../core/refusal.js';
import { findPlans, movedAhead, NEAR_PERCENT, type PlanSearch, type PlanStanding } from '../reads/plans.js';
import type { Page } from '../../../engine/store.js';
import { type Content, html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import {
  ago,
  choiceField,
  counted,
  dotted,
  figure,
  labelFacts,
  list,
  moneyBar,
  pager,
  planLink,
  tag,
  textField,
} from '../parts.js';
import { choiceIn, momentIn, pagingOf, PATHS, type Show, typedIn, urlOf, type Visit } from '../visit.js';

/** How a plan stands, and the way to stop it. */
export function planMarks({ plan: { id }, halted, percent }: PlanStanding): Html {
  const stop = html`<a class="bad" href="${urlOf('stop', { id })}" aria-label="Stop ${visible(id)}"
    >Stop…</a
  >`;
  return html`<span class="row">
    ${percent >= NEAR_PERCENT && tag(`${percent}% of its limit`, percent < 100 ? 'warn' : 'bad')}
    ${halted === 'time_limit' && tag('Out of time')}
    ${halted === 'plan_stopped' ? tag('Stopped', 'bad') : stop}
  </span>`;
}

export function planFigures(visit: Visit, { plan, limits, worked_at }: PlanStanding): Html {
  const { counters, held, owner, refused, labels, ancestors: [parent] = [] } = plan;
  const facts = dotted(
    counted(counters.steps, 'step', limits.max_steps),
    counted(counters.tool_calls, 'tool call', limits.max_tool_calls),
    owner && `key ${owner}`,
    ...labelFacts(labels),
    parent && html`part of ${planLink(parent)}`,
    worked_at === undefined ? 'not started' : html`active ${ago(visit, worked_at)}`,
    refused && html`<span class="bad">refused with ${refused.code} ${ago(visit, refused.at)}</span>`,
  );
  return html`${moneyBar({ spent: counters.spent, held, limit: limits.max_cost })}
    <p class="soft">${facts}</p>`;
}

export function planList(
  visit: Visit,
  page: Page<PlanStanding>,
  empty = 'There are no plans. One appears with the first call of an agent.',
): Html {
  const row = (standing: PlanStanding): Html =>
    html`<div class="row spread">
        <h3>${planLink(standing.plan.id)}</h3>
        ${planMarks(standing)}
      </div>
      ${planFigures(visit, standing)}`;
  return list(page, row, empty);
}

const SORTS = [
  ['activity', 'Latest activity'],
  ['spend', 'Most spent'],
] as const;
const FILTERS = [
  ['', 'All'],
  ['refused', 'With a refusal'],
  ['near', 'Near a limit'],
] as const;

async function movedPlans(visit: Visit, search: PlanSearch): Promise<Content> {
  const [since, { after: cursor, limit }] = [momentIn(visit, 'since'), pagingOf(visit)];
  if (since === undefined || cursor === undefined) return false;
  const moved = await movedAhead(visit.context, search, { since, cursor, limit });
  const more = moved.total - moved.items.length;
  return (
    moved.total > 0 &&
    html`<h2>Active since you turned the page</h2>
      <p class="soft">
        These now belong on earlier
        pages.${more > 0 && ` So do ${figure(more)} more: narrow the search to see them.`}
      </p>
      ${planList(visit, moved)}`
  );
}

export const showPlans: Show = async (visit) => {
  const [part, key] = [typedIn(visit, 'q'), typedIn(visit, 'key')];
  const [sort, only] = [
    choiceIn(visit, 'sort', ['activity', 'spend']),
    choiceIn(visit, 'show', ['refused', 'near']),
  ];
  const search = { part, key, sort, only };
  const since = String(visit.context.clock.now());
  const page = await findPlans(visit.context, search, pagingOf(visit));
  const body = html`<h1>Plans${page.total !== undefined && ` (${figure(page.total)})`}</h1>
    <form class="fields" action="${PATHS.plans}">
      ${textField('Part of an id', 'q', part)} ${textField('Name of a key', 'key', key)}
      ${choiceField('Show', 'show', FILTERS, only)} ${choiceField('Sort by', 'sort', SORTS, sort)}
      <button>Find</button>
    </form>
    <p class="soft">Held money is set aside for calls that are still running.</p>
    ${planList(visit, page, (part ?? key ?? only) && 'No plan matches.')} ${await movedPlans(visit, search)}
    ${pager(visit, page, 'plans', { q: part, key, show: only, sort, since })}`;
  return accept({ title: 'Plans', body });
};
