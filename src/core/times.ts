const TIME =
  /^(\d{4}-\d\d-\d\d)[Tt\s](\d\d:\d\d)(:\d\d(?:\.\d+)?)?\s?(?:([Zz]|UTC)|([+-]\d\d)(?::?(\d\d))?)?$/;

/**
 * Respells a time as RFC 3339 does, from the ways that people, databases and `strftime` write it. A time with no
 * zone gets `zone`. Anything else stays as it is.
 */
export function standardTime(typed: string, zone = ''): string {
  const [, day, clock, seconds = ':00', utc, hours, minutes = '00'] = TIME.exec(typed) ?? [];
  if (day === undefined) return typed;
  const offset = hours === undefined ? zone : `${hours}:${minutes}`;
  return `${day}T${clock}${seconds}${utc === undefined ? offset : 'Z'}`;
}
