import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { dollars, type Dollars } from '../../core/money.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { suggestion } from '../../core/suggest.js';
import type { Context } from '../context.js';
import type { ChargeTotal } from '../store.js';
import { boundsOf, timeRangeSchema } from '../time-range.js';

const COLUMNS = ['key', 'model', 'budget', 'plan'] as const;
/** What spend is grouped by, besides labels. */
export const GROUPINGS: readonly string[] = [...COLUMNS, 'day'];
export const FIGURES = ['calls', 'cost', 'estimated'];
const ROWS_BETWEEN_PAUSES = 1000;

export const spendQuerySchema = timeRangeSchema.extend({
  by: z
    .array(
      z
        .string()
        .trim()
        .min(1)
        .max(64)
        .refine((name) => !FIGURES.includes(name), {
          error: 'must not be calls, cost or estimated, which every row has',
        }),
    )
    .max(20)
    .default([]),
});

export type SpendQuery = z.input<typeof spendQuerySchema>;

export interface SpendFigures {
  readonly calls: number;
  readonly cost: Dollars;
  /** The part of `cost` that is an estimate. */
  readonly estimated: Dollars;
}

/** It also has each name of `by`, which is null for no budget or no such label. */
export type SpendRow = SpendFigures & Readonly<Record<string, string | number | null>>;

export interface SpendReport {
  /** By day, and then the dearest first. */
  readonly rows: readonly SpendRow[];
  /** Each call counts once here, although it is in a row for each of its budgets. */
  readonly total: SpendFigures;
}

function figuresOf(totals: readonly ChargeTotal[]): SpendFigures {
  return {
    calls: totals.reduce((sum, { calls }) => sum + calls, 0),
    cost: dollars(totals.reduce((sum, { cost }) => sum + cost, 0n)),
    estimated: dollars(totals.reduce((sum, { estimated_cost }) => sum + estimated_cost, 0n)),
  };
}

/** What the calls that started in a range were charged. */
export async function reportSpend(
  { clock, policy, store }: Context,
  { by, ...typedRange }: z.output<typeof spendQuerySchema>,
): Promise<Outcome<SpendReport>> {
  const range = boundsOf(typedRange, clock.now());
  if (!range.ok) return range;
  const labels = by.filter((name) => !GROUPINGS.includes(name));
  const totals = await store.sumCharges({
    ...range.value,
    by: COLUMNS.filter((name) => by.includes(name)),
    labels: labels.length > 0 ? labels : undefined,
    period: by.includes('day') ? 'day' : undefined,
  });

  // A label that is no longer declared still has its history.
  const unknown = labels.find(
    (name, index) => !policy.labels.includes(name) && !totals.some(({ group }) => group.labels?.[index]),
  );
  if (unknown !== undefined) {
    const known = [...GROUPINGS, ...policy.labels];
    const message = `Spend cannot be grouped by "${unknown}".${suggestion(unknown, known)} Use ${GROUPINGS.join(', ')} or a label of the policy.`;
    return refuse('invalid_request', message);
  }

  function valueOf({ group }: ChargeTotal, name: string): string | null {
    if (name === 'day') return new Date(group.start ?? 0).toISOString().slice(0, 10);
    const column = COLUMNS.find((each) => each === name);
    return (column ? group[column] : group.labels?.[labels.indexOf(name)]) ?? null;
  }
  totals.sort((a, b) => (a.group.start ?? 0) - (b.group.start ?? 0) || Number(b.cost - a.cost));
  const rows: SpendRow[] = [];
  for (const total of totals) {
    const groups = Object.fromEntries(by.map((name) => [name, valueOf(total, name)]));
    // A year by customer and day has many rows, and a server must go on with its calls.
    if (rows.push({ ...groups, ...figuresOf([total]) }) % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return accept({
    rows,
    total: figuresOf(by.includes('budget') ? await store.sumCharges(range.value) : totals),
  });
}
