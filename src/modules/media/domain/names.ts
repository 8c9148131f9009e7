import { accept, type Outcome, type Refused, refuse } from '../../../core/refusal.js';

/** One stretch of time from one observer, which is one folder of the journal. */
export interface Segment {
  readonly day: string;
  readonly key: string;
  readonly segment: string;
}

const OUTPUT = '.jsonl';
// Leaves room, within the 255 that disks allow, for the names that are derived from it.
const LONGEST_NAME_BYTES = 200;

export const quoted = (text: string): string => JSON.stringify(text.slice(0, 80));

export function isDay(text: string): boolean {
  const date = text.replace(/(..)(..)$/, '-$1-$2');
  // Date would roll the 30th of February over into March.
  return /^(?!0000)\d{8}$/.test(text) && new Date(date).toJSON()?.startsWith(date) === true;
}

export function isSegment(text: string): boolean {
  return /^([01]\d|2[0-3])[0-5]\d[0-5]\d_[1-9]\d{0,8}$/.test(text);
}

export function checkDay(day: unknown): Outcome<string> {
  return typeof day === 'string' && isDay(day)
    ? accept(day)
    : refuse('invalid_request', `The day must be a real date as YYYYMMDD, such as 20260301${given(day)}.`);
}

export function checkSegment(segment: unknown): Outcome<string> {
  return typeof segment === 'string' && isSegment(segment)
    ? accept(segment)
    : refuse(
        'invalid_request',
        `The segment must be its start and length as HHMMSS_seconds, such as 090000_300${given(segment)}.`,
      );
}

const given = (value: unknown): string => (typeof value === 'string' ? `, and is ${quoted(value)}` : '');

export const pathOf = ({ day, key, segment }: Segment): string => `${day}/${key}/${segment}`;

/** Two names that some disk takes for one fold to the same text. */
export const folded = (name: string): string =>
  name.normalize('NFD').toLowerCase().toUpperCase().toLowerCase().normalize('NFD');

export const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/s, '');
export const outputOf = (recording: string): string => stemOf(recording) + OUTPUT;
export const isOutput = (name: string): boolean => folded(name).endsWith(OUTPUT);

const bytesIn = (text: string): number => new TextEncoder().encode(text).length;

function faultOfName(name: string): string | undefined {
  if (name === '') return 'is empty';
  if (/[/\\]/.test(name)) return 'has a folder in it';
  // A Mac's disk ignores the invisible ones when it compares names.
  if (/[\p{Cc}\p{Cf}\p{Cs}<>:"|?*]/u.test(name)) return 'has a character that not every disk can store';
  if (name.startsWith('.')) return "starts with a dot, which is kept for Holdpoint's working files";
  if (/[. ]$/.test(name)) return 'ends with a dot or a space';
  if (/^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(name)) return 'is the name of a device on Windows';
  if (isOutput(name)) return `ends with ${OUTPUT}, which is kept for outputs`;
  return bytesIn(name) > LONGEST_NAME_BYTES ? `is longer than ${LONGEST_NAME_BYTES} bytes` : undefined;
}

/** Refuses the first name that cannot be a recording's, or whose output would be another's too. */
export function refuseNames(names: readonly string[]): Refused | undefined {
  const stems = new Map<string, string>();
  for (const name of names) {
    const stem = folded(stemOf(name));
    const twin = stems.get(stem);
    const fault =
      faultOfName(name) ??
      (twin === undefined
        ? undefined
        : `shares its stem with ${quoted(twin)}, so they would share an output`);
    if (fault) return refuse('invalid_request', `The file name ${quoted(name)} ${fault}. Rename the file.`);
    stems.set(stem, name);
  }
  return undefined;
}
