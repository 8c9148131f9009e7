import { isMapping, type JsonObject } from '../../../core/json.js';
import type { JoinedReply } from '../api.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { eventText, parseReply } from '../common/reply.js';
import { isAsk } from './response-items.js';

export const ANNOUNCEMENTS = new Set(['response.created', 'response.queued', 'response.in_progress']);
export const ENDS = new Set(['response.completed', 'response.incomplete']);

/** Adds up two reports of usage, count by count. */
function sum(first: unknown, second: unknown): unknown {
  if (typeof first === 'number' && typeof second === 'number') return first + second;
  if (!isMapping(first) || !isMapping(second)) return second ?? first;
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, sum(first[key], second[key])]),
  );
}

/** Makes several responses read as the one that the provider would have given if it had not been made to ask. */
export class JoinedResponse implements JoinedReply {
  readonly earlier: JsonObject[] = [];
  /** The items of the earlier responses that the client gets. */
  readonly #shown: JsonFields[] = [];
  readonly #answered = new Set<unknown>();
  /** The events from a response's first ask, until its end shows who is to answer. */
  readonly #held: JsonFields[] = [];
  #sequence = 0;
  #hasBegun = false;

  constructor(
    private readonly waitsOnlyForUs: (responses: readonly JsonFields[]) => boolean,
    earlier: readonly JsonObject[],
  ) {
    for (const response of earlier) this.#keep(response);
  }

  #keep({ output, usage }: JsonFields): void {
    this.earlier.push({ output, usage } as JsonObject);
    for (const item of itemsOf(output)) {
      if (isAsk(item)) this.#answered.add(item.id);
      else this.#shown.push(this.#unasked(item));
    }
  }

  #unasked(item: JsonFields): JsonFields {
    return this.#answered.has(item.approval_request_id ?? null)
      ? { ...item, approval_request_id: null }
      : item;
  }

  #joined(response: JsonFields): JsonFields {
    return {
      ...response,
      output: [...this.#shown, ...itemsOf(response.output).map((item) => this.#unasked(item))],
      usage: [...this.earlier, response].map(({ usage }) => usage).reduce(sum),
    };
  }

  whole(text: string): string {
    const response = parseReply(text, JSON.parse);
    if (this.waitsOnlyForUs([...this.earlier, response])) this.#keep(response);
    else if (this.earlier.length > 0) return JSON.stringify(this.#joined(response));
    return text;
  }

  #text(event: JsonFields): string {
    return eventText({ ...event, sequence_number: this.#sequence++ }, textIn(event.type));
  }

  /** An event of the current response, with its place among the items that the client gets. */
  #placed(event: JsonFields, hidden: readonly number[] = []): string {
    const { output_index: index, item, response } = event;
    if (typeof index !== 'number')
      return this.#text(isMapping(response) ? { ...event, response: this.#joined(response) } : event);
    if (hidden.includes(index)) return '';
    const output_index = this.#shown.length + index - hidden.filter((each) => each < index).length;
    return this.#text({ ...event, output_index, ...(isMapping(item) && { item: this.#unasked(item) }) });
  }

  /** A reply that was withheld for approval may follow responses that this stream has not shown. */
  #opening(event: JsonFields): string {
    this.#hasBegun = true;
    const items = this.#shown.flatMap((item, output_index) =>
      ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
    );
    return [event, ...items].map((each) => this.#text(each)).join('');
  }

  event(data: string): string {
    const event = parseReply(data, JSON.parse);
    const type = textIn(event.type);
    if (type === 'keepalive') return eventText(data, type);
    if (ANNOUNCEMENTS.has(type)) {
      if (!this.#hasBegun) return this.#opening(event);
      return this.earlier.length === 0 ? this.#text(event) : '';
    }
    const isLast = ENDS.has(type) || type === 'response.failed' || type === 'error';
    if (!isLast && this.#held.length === 0 && !isAsk(fieldsOf(event.item))) return this.#placed(event);
    this.#held.push(event);
    if (!isLast) return '';

    const [held, response] = [this.#held.splice(0), fieldsOf(event.response)];
    if (!ENDS.has(type) || !this.waitsOnlyForUs([...this.earlier, response]))
      return held.map((each) => this.#placed(each)).join('');
    const hidden = itemsOf(response.output).flatMap((item, index) => (isAsk(item) ? index : []));
    const text = held
      .slice(0, -1)
      .map((each) => this.#placed(each, hidden))
      .join('');
    this.#keep(response);
    return text;
  }
}
