import { giveUp } from '../../scripts/processes.js';

/** The share of the full work that every row does. CI runs a tiny one, whose figures mean nothing. */
export const SIZE = Number(process.env.BENCH_SIZE ?? 1);
if (!(SIZE > 0)) giveUp('BENCH_SIZE must be a number above 0, such as 0.002. The full size is 1.');

/** A count or a duration at this size. */
export const sized = (full, least = 1) => Math.max(least, Math.round(full * SIZE));

export const counted = (count) => count.toLocaleString('en-US');
