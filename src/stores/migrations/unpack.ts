// Format 2 packed the audit entries and the plans of a SQLite store: each common run of text was kept as a control
// character, which JSON never has. Only the migration to format 3 reads such rows.

/** A phrase's code is its place here. The first 28 take one byte. */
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
const MEANINGS = new Map([
  ...PHRASES.map((phrase, index) => [codeAt(index), phrase] as const),
  ...CONTROLS.map((control) => [ESCAPE + control, control] as const),
]);
const PACKED = new RegExp(`${HASH}[\\w-]{43}|${ESCAPE}[^]|[\x03-\x1e]`, 'g');

function unpackPart(part: string): string {
  if (part.startsWith(HASH)) return Buffer.from(part.slice(1), 'base64url').toString('hex');
  return MEANINGS.get(part) ?? part;
}

/** Text that was never packed comes back as it is. */
function unpack(text: string, opening: string): string {
  return text.startsWith(OPENING) ? opening + unpack(text.slice(1), '') : text.replace(PACKED, unpackPart);
}

export const UNPACKERS = {
  unpack_entry: (entry: string, at: number): string =>
    unpack(entry, `{"timestamp":"${new Date(at).toJSON()}`),
  unpack_hash: (hash: string): string => unpack(hash, ''),
  unpack_plan: (body: string, id: string): string => unpack(body, `{"id":${JSON.stringify(id)}`),
};
