import * as z from 'zod';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { A_MOMENT, parseMoment } from '../text/times.js';

export const momentSchema = z
  .string()
  .trim()
  .refine((typed) => parseMoment(typed, 0) !== undefined, { error: `must be ${A_MOMENT}` });

export const timeRangeSchema = z.strictObject({
  since: momentSchema.optional(),
  until: momentSchema.optional(),
});

/** From `since`, and before `until`. Each is an age such as `7d`, a day in UTC, or a time with its zone. */
export type TimeRange = z.input<typeof timeRangeSchema>;

/** In milliseconds since 1970. */
export interface TimeBounds {
  readonly from: number;
  readonly to: number;
}

export function boundsOf({ since = '', until = '' }: TimeRange, now: number): Outcome<TimeBounds> {
  const [from, to] = [
    parseMoment(since, now) ?? Number.MIN_SAFE_INTEGER,
    parseMoment(until, now) ?? Number.MAX_SAFE_INTEGER,
  ];
  if (from < to) return accept({ from, to });
  return refuse(
    'invalid_request',
    'The range is empty: "since" must come before "until", which is left out of it. For one day, give the next day as "until".',
  );
}
