import { collect } from '../../engine/collect.js';
import type { BudgetView } from '../../engine/spend/budgets.js';
import { spendCsv } from '../../engine/spend/csv.js';
import type { SpendFigures, SpendReport } from '../../engine/spend/report.js';
import type { TimeRange } from '../../engine/time-range.js';
import { repeatable, withTimeRange } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, withEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { counted, listing, table } from '../layout.js';
import type { Result } from '../result.js';

function asTable(by: readonly string[], { rows, total }: SpendReport): string[] {
  if (rows.length === 0) return ['Nothing was charged. Check --store, --since and --until.'];
  const estimate = total.estimated === '0.00' ? '' : `, of which $${total.estimated} is an estimate`;
  const sum = `Total: $${total.cost} for ${counted(total.calls, 'call')}${estimate}.`;
  if (by.length === 0) return [sum];
  const figures = ({ calls, cost, estimated }: SpendFigures): string[] => [
    String(calls),
    `$${cost}`,
    `$${estimated}`,
  ];
  const headings = [...by, 'calls', 'cost', 'estimated'].map((name) => name.toUpperCase());
  return [
    ...table([headings, ...rows.map((row) => [...by.map((name) => row[name] ?? '-'), ...figures(row)])]),
    '',
    by.includes('budget')
      ? `${sum} A call has a row for each of its budgets, and counts once in the total.`
      : sum,
  ];
}

interface SpendOptions extends TimeRange {
  readonly by?: readonly string[];
  readonly csv?: boolean;
}

async function spend(cli: Cli, { by: typed = [], csv, since, until }: SpendOptions): Promise<Result> {
  if (csv && cli.json) throw badInput('--csv and --json are two forms of one answer. Keep one.');
  const { GROUPINGS } = await import('../../engine/spend/report.js');
  const by = [...new Set(typed.flatMap((list) => list.split(',').map((name) => name.trim())))].filter(
    Boolean,
  );
  const needs = { policy: by.some((name) => !GROUPINGS.includes(name)), makesStore: false };
  const report = accepted(await withEngine(cli, needs, (engine) => engine.spend({ by, since, until })));
  return { json: report, text: (csv ? spendCsv : asTable)(by, report) };
}

function budgetRow(budget: BudgetView): string[] {
  const { name, value, spent, held, limit, renews_at } = budget;
  const count = (used?: number, most?: number): string => (most === undefined ? '-' : `${used} of ${most}`);
  const counts = [count(budget.calls, budget.max_calls), count(budget.tokens, budget.max_tokens)];
  return [
    name,
    value || '-',
    `$${spent}`,
    `$${held}`,
    limit === null ? '-' : `$${limit}`,
    ...counts,
    renews_at ?? 'never',
  ];
}

async function listBudgets(cli: Cli): Promise<Result> {
  const all = await withEngine(cli, ASKS_POLICY, ({ budgets }) => collect(budgets.list()));
  const headings = ['NAME', 'FOR', 'SPENT', 'HELD', 'LIMIT', 'CALLS', 'TOKENS', 'RENEWS'];
  return { json: all, text: listing(headings, all.map(budgetRow), 'The policy has no budgets.') };
}

export const addSpend: AddCommand = (program, action) => {
  withTimeRange(program.command('spend'))
    .description('say what was spent, and on what')
    .option(
      '--by <names>',
      'group by key, model, budget, plan, day or a label, with commas between',
      repeatable,
    )
    .option('--csv', 'print CSV for a spreadsheet')
    .action(action(spend));
  program
    .command('budget')
    .description("see the policy's budgets")
    .command('list')
    .description('list what each budget has used in its current period')
    .action(action(listBudgets));
};
