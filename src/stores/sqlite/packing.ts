// Audit entries and plans are most of a store, and most of their text is the same field names. In SQLite each
// common run of them is kept as a control character, which JSON text never has. Values stay searchable, which
// they would not with zlib.
import type { RowWrites, SqlRow, SqlValue } from '../tables.js';

/** A phrase's code is its place here, so a released list may only grow at its end. The first 28 take one byte. */
const PHRASES = [
  // A call and its settlement.
  '","event_type":"',
  '","guard_name":null,"result":"',
  '","reason":"',
  '","context":{"actor":"',
  '","policy_revision":null,"policy_hash":"',
  '","hold_id":"hold_',
  '","held":"',
  '","model":"',
  '","source":"',
  '","suggested":"',
  ',"output_limit":null,"is_retry":false,"request":{',
  '"alone":true,',
  '"budget":"',
  '"retry":true,"kind":"chat","input_tokens":',
  ',"max_output_tokens":',
  ',"choices":1,"options":{"cache_control":false},"needs":{"api":"',
  '","tool_calling":false,"vision":false,"length_at_most":',
  '\\" against a hold of $',
  '","cost":"',
  '","estimated":false,"usage":{"input_tokens":',
  ',"output_tokens":',
  '},"failed":false}}',
  // A plan.
  ',"guardrails":null,"counters":{"steps":',
  ',"tool_calls":0,"calls":{"chat":',
  '},"spent":"',
  '"},"held":"0.00","trail":{"length":',
  '","visible_from":1,"visible_count":',
  '},"ancestors":[],"owner":"',
  ',"head":"',
  '"started_at":',
  '"charged_at":',
  ',"tool_calls":',
  '},"ancestors":[',
  ',"calls":{',
  // Other calls.
  '"alone":false,',
  ',"model":"',
  '","policy_revision":',
  ',"policy_hash":"',
  '","suggested":null',
  ',"output_limit":',
  ',"is_retry":false,"request":{',
  '"kind":"chat"',
  '"input_tokens":',
  ',"choices":1,',
  '"options":{"cache_control":',
  '"needs":{',
  '"tool_calling":',
  ',"vision":false',
  ',"length_at_most":',
  '"cache_read_tokens":',
  '"cache_write_tokens":',
  '"labels":{"',
  '"parent":"',
  '"under":[',
  // Refusals.
  '","guard_name":"',
  '","result":"',
  '","code":"',
  '","details":{"',
  '","limit":"',
  '","spent":"',
  '","free":"',
  '","worst_case":"',
  '","renews_at":"',
  ',"request":{',
  // Tool calls.
  '","tools":[{"name":"',
  '","fingerprint":"',
  '","decision":"',
  '","rules":["tools.rules.',
  '"approvals":[',
  '\\" may run. The plan\'s tool calls come to ',
];

/** Stands for the text's opening, which repeats another column of its row. */
const OPENING = '\x01';
/** A SHA-256 follows, in base64. */
const HASH = '\x02';
/** The next character is the code of a later phrase, or else a control character that stands for itself. */
const ESCAPE = '\x1f';

const codeAt = (index: number): string =>
  index < 28 ? String.fromCharCode(3 + index) : ESCAPE + String.fromCharCode(4 + index);
const CONTROLS = Array.from({ length: 31 }, (_, index) => String.fromCharCode(1 + index));
const CODES = new Map([
  ...PHRASES.map((phrase, index) => [phrase, codeAt(index)] as const),
  ...CONTROLS.map((control) => [control, ESCAPE + control] as const),
]);
const MEANINGS = new Map(Array.from(CODES, ([text, code]) => [code, text]));

const longestFirst = PHRASES.toSorted((a, b) => b.length - a.length);
const PACKABLE = new RegExp(
  [
    ...longestFirst.map((phrase) => phrase.replace(/[$.[\\\]{}]/g, '\\$&')),
    '[\\da-f]{64}',
    '[\x01-\x1f]',
  ].join('|'),
  'g',
);
const PACKED = new RegExp(`${HASH}[\\w-]{43}|${ESCAPE}[^]|[\x03-\x1e]`, 'g');

const hashBytes = Buffer.alloc(32);

function packPart(part: string): string {
  const code = CODES.get(part);
  if (code !== undefined) return code;
  hashBytes.write(part, 'hex');
  return HASH + hashBytes.toString('base64url');
}

function unpackPart(part: string): string {
  if (!part.startsWith(HASH)) return MEANINGS.get(part) ?? part;
  hashBytes.write(part.slice(1), 'base64url');
  return hashBytes.toString('hex');
}

export function pack(text: string, opening?: string): string {
  return opening !== undefined && text.startsWith(opening)
    ? OPENING + pack(text.slice(opening.length))
    : text.replace(PACKABLE, packPart);
}

/** Gives back what `pack` took, exactly. JSON that was never packed comes back as it is. */
export function unpack(text: string, opening: () => string = () => ''): string {
  return text.startsWith(OPENING) ? opening() + unpack(text.slice(1)) : text.replace(PACKED, unpackPart);
}

const openingOfEntry = (at?: SqlValue): string => `{"timestamp":"${new Date(Number(at)).toJSON()}`;
const openingOfRecord = (id?: SqlValue): string => `{"id":${JSON.stringify(id)}`;

// Most plans have one call. A longer one is rewritten by every call, so packing it costs much and saves little.
const AT_MOST_ONE_STEP = /"counters":\{"steps":[01],/;

/** Packs the rows in place. Their values are in the order of `TABLES`. */
export function packRows({ records, audit }: RowWrites): void {
  for (const row of records.put) {
    const [kind, id, body] = row;
    const opening = kind === 'plan' && AT_MOST_ONE_STEP.test(String(body)) && openingOfRecord(id);
    if (opening && String(body).startsWith(opening)) row[2] = pack(String(body), opening);
  }
  for (const row of audit.put) {
    row[4] = pack(String(row[4]), openingOfEntry(row[2]));
    row[5] = pack(String(row[5]));
  }
}

export function unpackRow(row: SqlRow): SqlRow {
  const { id, body, at, entry, hash } = row;
  if (typeof body === 'string' && body.startsWith(OPENING))
    return { id: String(id), body: unpack(body, () => openingOfRecord(id)) };
  if (typeof entry !== 'string') return row;
  return { ...row, entry: unpack(entry, () => openingOfEntry(at)), hash: unpack(String(hash)) };
}
