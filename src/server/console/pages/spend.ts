import { money } from '../../../core/money.js';
import { accept, mapOutcome, type Outcome, refuse } from '../../../core/refusal.js';
import { perform } from '../../../operations/table.js';
import { parseMoment } from '../../../text/times.js';
import { slicePage } from '../reads/scan.js';
import type { SeriesRange } from '../reads/series.js';
import type { Context } from '../../../engine/context.js';
import { spendCsv } from '../../../engine/spend/csv.js';
import { GROUPINGS, type SpendReport } from '../../../engine/spend/report.js';
import { PERIODS } from '../../../engine/store.js';
import { type Content, html, type Html } from '../../../text/html.js';
import {
  amount,
  choiceField,
  figure,
  hidden,
  labelText,
  navLink,
  pager,
  table,
  textField,
  words,
} from '../parts.js';
import { choiceIn, type CsvFile, pagingOf, PATHS, type Show, typedIn, urlOf, type Visit } from '../visit.js';
import { spendChart } from './chart.js';

const LATEST = { '24 hours': ['hour', 24], '7 days': ['day', 7], '30 days': ['day', 30] } as const;
type Latest = keyof typeof LATEST;
const LATEST_NAMES = Object.keys(LATEST) as Latest[];
const COLUMNS = ['model', 'key'];
const MOST_DAYS = 366;

/** It ends with the hour or day that is under way. */
export function latest({ clock }: Context, name: Latest): SeriesRange {
  const [period, count] = LATEST[name];
  const to = (Math.floor(clock.now() / PERIODS[period]) + 1) * PERIODS[period];
  return { period, from: to - count * PERIODS[period], to };
}

/** Both days are included. With no last day it is today, and with no first day the range is a week. */
function between(context: Context, first?: string, last?: string): Outcome<SeriesRange> {
  const startOf = (day: string): number =>
    /^\d{4}-\d\d-\d\d$/.test(day) ? (parseMoment(day, 0) ?? NaN) : NaN;
  const to = last === undefined ? latest(context, '7 days').to : startOf(last) + PERIODS.day;
  const from = first === undefined ? to - 7 * PERIODS.day : startOf(first);
  if (!(from >= 0 && to >= 0))
    return refuse('invalid_request', 'Give each day as a date after 1970, such as 2026-03-01.');
  if (from >= to) return refuse('invalid_request', 'The first day must not be after the last.');
  if (to - from > MOST_DAYS * PERIODS.day)
    return refuse(
      'invalid_request',
      `The console shows at most ${MOST_DAYS} days at once. "holdpoint spend" takes any range.`,
    );
  return accept({ period: 'day', from, to });
}

interface SpendAnswer {
  /** The question, as the fields of an address. */
  readonly query: { by: string; daily?: string; last?: Latest; from?: string; to?: string };
  readonly range: SeriesRange;
  readonly columns: readonly string[];
  readonly report: SpendReport;
}

async function answerFor(visit: Visit): Promise<Outcome<SpendAnswer>> {
  const { context } = visit;
  const [by = 'model', daily, from, to] = ['by', 'daily', 'from', 'to'].map((name) => typedIn(visit, name));
  if (GROUPINGS.includes(by) && !COLUMNS.includes(by))
    return refuse(
      'invalid_request',
      `The console groups by model, key or a label. For ${by}, use "holdpoint spend".`,
    );
  const last = (from ?? to) ? undefined : (choiceIn(visit, 'last', LATEST_NAMES) ?? '24 hours');
  const range = last ? accept(latest(context, last)) : between(context, from, to);
  if (!range.ok) return range;
  const columns = daily ? ['day', by] : [by];
  const [since, until] = [range.value.from, range.value.to].map((at) => new Date(at).toISOString());
  const report = await perform(context, 'spend', { by: columns, since, until });
  return mapOutcome(report, (value) => ({
    query: { by, daily, last, from, to },
    range: range.value,
    columns,
    report: value,
  }));
}

export async function spendFile(visit: Visit): Promise<Outcome<CsvFile>> {
  return mapOutcome(await answerFor(visit), ({ range, columns, report }) => {
    const days = [range.from, range.to - 1].map((at) => new Date(at).toISOString().slice(0, 10));
    return { name: `spend-${days.join('-to-')}`, lines: spendCsv(columns, report) };
  });
}

function questionForm({ context }: Visit, { by, daily, last, from, to }: SpendAnswer['query']): Html {
  const groups = [
    ...new Set([...COLUMNS, ...context.policy.labels.filter((name) => !GROUPINGS.includes(name)), by]),
  ];
  return html`<nav aria-label="Period">
      ${LATEST_NAMES.map((name) => navLink(name, urlOf('spend', { last: name, by, daily }), name === last))}
    </nav>
    <form class="fields" action="${PATHS.spend}">
      ${hidden({ last })} ${textField('First day (UTC)', 'from', from, 'date')}
      ${textField('Last day', 'to', to, 'date')}
      ${choiceField(
        'Group by',
        'by',
        groups.map((name) => [name, name]),
        by,
      )}
      <label class="tick"><input type="checkbox" name="daily" ${daily && 'checked'} /> Day by day</label>
      <button>Show</button>
    </form>`;
}

function figures(visit: Visit, { query, columns, report }: SpendAnswer): Content {
  const page = slicePage(report.rows, pagingOf(visit, 100));
  const hasEstimates = money(report.total.estimated) > 0n;
  const rows = page.items.map((row) => [
    ...columns.map((name) => labelText(String(row[name] ?? ''))),
    figure(row.calls),
    amount(money(row.cost)),
    ...(hasEstimates ? [amount(money(row.estimated))] : []),
  ]);
  const headings = [...columns, 'calls', 'cost', ...(hasEstimates ? ['of which estimated'] : [])];
  return (
    page.total > 0 &&
    html`${table(headings, rows, columns.length)} ${pager(visit, page, 'spend', query)}
      <p>
        <a href="${urlOf('spendCsv', query)}">Download CSV</a>
        <span class="soft">with every row, and exact amounts</span>
      </p>`
  );
}

export const showSpend: Show = async (visit) => {
  const answer = await answerFor(visit);
  if (!answer.ok) return answer;
  const { query, range } = answer.value;
  const body = html`<h1>Spend by ${words(query.by)}</h1>
    ${questionForm(visit, query)} ${await spendChart(visit.context, range, query.by)}
    ${figures(visit, answer.value)}`;
  return accept({ title: 'Spend', body });
};
