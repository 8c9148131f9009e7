/** The indexes that a record is in, each with its sort key there. A sort key is unique within its index. */
export type SortKeys = Readonly<Record<string, string>>;

/** A time as text that sorts as the time does. */
export function timeKey(milliseconds: number): string {
  return String(Math.max(0, Math.floor(milliseconds))).padStart(15, '0');
}

export const byExpiry = ({ id, expires_at }: { id: string; expires_at: number }): string =>
  `${timeKey(expires_at)}/${id}`;
