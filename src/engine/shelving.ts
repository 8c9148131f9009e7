/** Where a record can be found without its id: on a named shelf, in the order of `rank`. */
export interface Shelving {
  readonly shelf: string;
  readonly rank: string;
}

/** A time as text that sorts as the time does. */
export function timeRank(milliseconds: number): string {
  return String(Math.max(0, Math.floor(milliseconds))).padStart(15, '0');
}
