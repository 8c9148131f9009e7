import type { Ticket } from '../../../core/calls/admit.js';
import { describeValue } from '../../../core/faults.js';
import { isMapping } from '../../../core/json.js';
import type { Limits } from '../../../core/limits.js';
import type { Api } from '../../../core/models/model.js';
import { accept, mapOutcome, type Outcome, refuse, type Refused } from '../../../core/refusal.js';
import { type MemberChanges, ObjectBytes, outlineWithin, utf8 } from '../../../text/json.js';
import { asChatCall } from './chat-call.js';
import type { OutgoingBody, WireCall, WireFormat } from '../api.js';
import { fieldsOf, type JsonFields } from './fields.js';
import { checkOptions, withModelIds } from './request-options.js';

export interface JsonBody {
  readonly fields: JsonFields;
  readonly values: number;
  /** The text of one member's value. */
  textOf(key: string): string | undefined;
  /** The body as it came, with the provider's name for the model and these members set. */
  outgoing(ticket: Ticket, changes?: MemberChanges): OutgoingBody;
}

// A provider might read an odd value here differently from us, and use more than is held.
const COUNTS = ['n', 'best_of', 'max_tokens', 'max_completion_tokens', 'max_output_tokens'];

function checkCounts(fields: JsonFields): Refused | undefined {
  const odd = COUNTS.find((key) => !Number.isSafeInteger(fields[key] ?? 0) || Number(fields[key] ?? 0) < 0);
  if (odd === undefined) return undefined;
  return refuse(
    'invalid_request',
    `"${odd}" must be a whole number that is not negative, but it is ${describeValue(fields[odd])}.`,
  );
}

// JSON has no byte order mark, and a provider may refuse one.
const withoutMark = (bytes: Uint8Array): Uint8Array =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;

function readJsonBody(bytes: Uint8Array, limits: Limits): Outcome<JsonBody> {
  const json = withoutMark(bytes);
  const outline = outlineWithin(json, limits);
  if (!outline.ok) return outline;
  let fields: unknown;
  try {
    fields = JSON.parse(utf8.decode(bytes));
  } catch {
    // The parser's own message quotes the body, which must not reach a log.
    return refuse(
      'invalid_request',
      'The body is not valid JSON. Send one JSON object, in UTF-8, with a content-encoding if it is compressed.',
    );
  }
  if (!isMapping(fields)) return refuse('invalid_request', 'The body must be a JSON object.');
  const object = new ObjectBytes(json, outline.value);
  if (object.duplicate !== undefined) {
    return refuse('invalid_request', `The body has ${describeValue(object.duplicate)} twice. Keep one.`);
  }
  return (
    checkCounts(fields) ??
    checkOptions(fields) ??
    accept({
      fields,
      values: outline.value.values,
      textOf: (key) => object.textOf(key),
      outgoing: (ticket, changes) => ({
        body: object.with({
          model: JSON.stringify(ticket.model_id),
          ...withModelIds(fields, ticket.further_model_ids),
          ...changes,
        }),
        contentType: 'application/json',
      }),
    })
  );
}

/** The output limit to add, as JSON text, for a caller that gave none. */
export function addedLimit(
  { max_output_tokens }: Ticket,
  callersOwn: number | undefined,
): string | undefined {
  return callersOwn === undefined ? max_output_tokens?.toString() : undefined;
}

function endUserIn(api: Api, { metadata, safety_identifier, user }: JsonFields): string | undefined {
  const named = api === 'anthropic' ? fieldsOf(metadata).user_id : user || safety_identifier;
  return typeof named === 'string' ? named : undefined;
}

/** A wire format whose requests are one JSON object. */
export function jsonFormat(
  api: Api,
  path: string,
  readCall: (body: JsonBody, limits: Limits) => Outcome<WireCall>,
): WireFormat {
  return {
    api,
    path,
    read(bytes, _contentType, limits) {
      const body = readJsonBody(bytes, limits);
      if (!body.ok) return body;
      const endUser = endUserIn(api, body.value.fields);
      return mapOutcome(readCall(body.value, limits), (call) =>
        Object.assign(call.bounds.kind === 'chat' ? asChatCall(call, body.value.fields, path) : call, {
          endUser,
          values: body.value.values,
        }),
      );
    },
  };
}
