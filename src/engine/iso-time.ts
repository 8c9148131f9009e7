let latest = { second: NaN, prefix: '' };

/** As `Date.toISOString`, which is slow enough to show in the cost of a call. */
export function isoTime(milliseconds: number): string {
  const whole = Math.trunc(milliseconds);
  const second = Math.floor(whole / 1000);
  if (second !== latest.second) latest = { second, prefix: new Date(whole).toISOString().slice(0, -4) };
  return `${latest.prefix}${String(whole - second * 1000).padStart(3, '0')}Z`;
}
