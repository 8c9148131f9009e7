import type { Budget } from './budget.js';

export interface Period {
  /** Such as `2026-03-29`, `2026-03` or `total`. A week has the name of its Monday. */
  readonly name: string;
  /** In milliseconds since 1970. `total` has no end. */
  readonly ends_at?: number;
}

const MINUTE = 60_000;
const DAY = 86_400_000;
const TOTAL: Period = { name: 'total' };

/** A whole second, as RFC 3339 writes it. */
export const timeText = (time: number): string => new Date(time).toISOString().replace('.000', '');

function findPeriod({ per }: Budget, calendar: Intl.DateTimeFormat, now: number): Required<Period> {
  const fieldsAt = (time: number): number[] => (calendar.format(time).match(/\d+/g) ?? []).map(Number);
  const minute = Math.floor(now / MINUTE);
  if (per === 'minute' || per === 'hour') {
    // In some zones the hour begins at a half or a quarter past UTC's.
    const [first, length] = per === 'hour' ? [minute - (fieldsAt(now)[4] ?? 0), 60] : [minute, 1];
    return { name: timeText(first * MINUTE), ends_at: (first + length) * MINUTE };
  }
  function nameAt(time: number): string {
    const [month = 1, day = 1, year = 0] = fieldsAt(time);
    const date = new Date(Date.UTC(year, month - 1, day));
    const back = per === 'week' ? (date.getUTCDay() + 6) % 7 : 0;
    return timeText(date.getTime() - back * DAY).slice(0, per === 'month' ? 7 : 10);
  }
  // Days differ in length, so the end is searched for.
  const name = nameAt(now);
  let [within, beyond] = [minute, minute + (33 * DAY) / MINUTE];
  while (beyond - within > 1) {
    const middle = Math.floor((within + beyond) / 2);
    if (nameAt(middle * MINUTE) > name) beyond = middle;
    else within = middle;
  }
  return { name, ends_at: beyond * MINUTE };
}

// Making a formatter takes longer than the rest of a call's admission, and so does finding a period's end.
const latest = new WeakMap<
  Budget,
  { calendar: Intl.DateTimeFormat; from: number; period: Required<Period> }
>();

const FIELDS = {
  year: 'numeric',
  month: 'numeric',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
} as const;

export function periodOf(budget: Budget, now: number): Period {
  if (budget.per === 'total') return TOTAL;
  const known = latest.get(budget);
  if (known && known.from <= now && now < known.period.ends_at) return known.period;
  const calendar =
    known?.calendar ?? new Intl.DateTimeFormat('en-US', { timeZone: budget.time_zone, ...FIELDS });
  const period = findPeriod(budget, calendar, now);
  latest.set(budget, { calendar, from: now, period });
  return period;
}
