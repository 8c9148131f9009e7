import { spendCsv } from '../../engine/spend/csv.js';
import type { SpendReport } from '../../engine/spend/report.js';
import type { TimeRange } from '../../engine/time-range.js';
import { commaSeparated, repeatable, TIME_RANGE } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { counted, listed, table } from '../layout.js';
import type { Result } from '../result.js';

function asTable(by: readonly string[], { rows, total }: SpendReport): string[] {
  if (rows.length === 0) return ['Nothing was charged. Check --store, --since and --until.'];
  const estimate = total.estimated === '0.00' ? '' : `, of which $${total.estimated} is an estimate`;
  const sum = `Total: $${total.cost} for ${counted(total.calls, 'call')}${estimate}.`;
  if (by.length === 0) return [sum];
  const headings = [...by, 'calls', 'cost', 'estimated'].map((name) => name.toUpperCase());
  const lines = rows.map((row) => [
    ...by.map((name) => row[name] ?? '-'),
    row.calls,
    `$${row.cost}`,
    `$${row.estimated}`,
  ]);
  const note = by.includes('budget')
    ? ' A call has a row for each of its budgets, and counts once in the total.'
    : '';
  return [...table([headings, ...lines]), '', sum + note];
}

interface SpendOptions extends TimeRange {
  readonly by?: readonly string[];
  readonly csv?: boolean;
}

async function reportSpend(cli: Cli, { by: typed = [], csv, since, until }: SpendOptions): Promise<Result> {
  if (csv && cli.json) throw badInput('--csv and --json are two forms of one answer. Keep one.');
  const { GROUPINGS } = await import('../../engine/spend/report.js');
  const by = [...new Set(typed.flatMap(commaSeparated))];
  const engine = await openEngine(cli, { policy: by.some((name) => !GROUPINGS.includes(name)) });
  const report = accepted(await engine.spend({ by, since, until }));
  return { json: report, text: (csv ? spendCsv : asTable)(by, report) };
}

export const spend: CliCommand = {
  description: 'say what was spent, and on what',
  params: {
    ...TIME_RANGE,
    '--by <names>': {
      help: 'group by key, model, budget, plan, day or a label, with commas between',
      parse: repeatable,
    },
    '--csv': 'print CSV for a spreadsheet',
  },
  run: reportSpend,
};

const usedOf = (used?: number, most?: number): string | null =>
  most === undefined ? null : `${used} of ${most}`;

async function listBudgets(cli: Cli): Promise<Result> {
  const { budgets } = await openEngine(cli, { policy: true });
  return listed(budgets.list(), 'The policy has no budgets.', {
    NAME: ({ name }) => name,
    FOR: ({ value }) => value || null,
    SPENT: ({ spent }) => `$${spent}`,
    HELD: ({ held }) => `$${held}`,
    LIMIT: ({ limit }) => limit && `$${limit}`,
    CALLS: ({ calls, max_calls }) => usedOf(calls, max_calls),
    TOKENS: ({ tokens, max_tokens }) => usedOf(tokens, max_tokens),
    RENEWS: ({ renews_at }) => renews_at ?? 'never',
  });
}

export const budget: CliCommand = {
  description: "see the policy's budgets",
  commands: {
    list: { description: 'list what each budget has used in its current period', run: listBudgets },
  },
};

export const cost: CliCommand = {
  description: "price a provider's usage object exactly",
  params: {
    '--model <name>': { help: 'a model of the policy or a catalog', required: true },
    '--usage <file>': { help: 'the usage object, or a whole reply; - reads standard input', required: true },
  },
  async run(cli, options: { model: string; usage: string }) {
    const usage = await readData(cli, options.usage, 'file_bytes');
    const engine = await openEngine(cli, { policy: true });
    const cost = accepted(engine.cost(options.model, usage));
    return { json: { cost }, text: [`$${cost}`] };
  },
};

const listCharges: CliCommand = {
  description: 'list the charges that are estimates, oldest first',
  run: async (cli) =>
    listed((await openEngine(cli)).charges.list(), 'No charge is an estimate.', {
      'HOLD ID': ({ hold_id }) => hold_id,
      ADMITTED: ({ at }) => at,
      PLAN: ({ plan }) => plan,
      MODEL: ({ model }) => model,
      COST: ({ cost }) => `$${cost}`,
    }),
};

const correct: CliCommand = {
  description: 'set an estimated charge to the real one',
  params: {
    '<hold-id>': "the call's hold id",
    '--cost <dollars>': { help: 'what the provider billed, such as 0.12', required: true },
    '--reason <text>': { help: 'why, for the audit trail', required: true },
  },
  async run(cli, id: string, correction: { cost: string; reason: string }) {
    const { charges } = await openEngine(cli, { policy: true });
    const charge = accepted(await charges.correct(id, correction));
    return { json: charge, text: [`The charge ${id} of the plan "${charge.plan}" is now $${charge.cost}.`] };
  },
};

export const charge: CliCommand = {
  description: 'see and correct estimated charges',
  commands: { list: listCharges, correct },
};
