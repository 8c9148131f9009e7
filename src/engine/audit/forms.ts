// How Holdpoint's own audit entries are stored: the number of a form, and the event's values in that form's layout.
// The entry is made again on each reading, and its hash covers all of it, sentence included, so that anyone can
// verify an export. A released form must therefore give the same text for ever. To reword a sentence or change a
// layout, add a form and have `formOf` choose it; entries that are stored already keep theirs. An older
// Holdpoint cannot read the new form, so it comes with a new store format.
import type { AuditEntry } from '../../core/audit/entry.js';
import type { CallAllowed, CallEnded } from '../../core/calls/events.js';
import type { AuditedEvent, Recorded } from '../../core/events.js';
import { HASH, type Layout, listOf } from '../layout.js';
import type { AuditLink } from '../store.js';

interface Form {
  readonly layout: Layout;
  /** The entry's `reason`, where the event has none of its own. */
  sentence?(event: Recorded): string;
}

const POLICY = ['policy', listOf([['hash', HASH], 'revision'], { hash: null, revision: null })] as const;
const NEEDS = ['needs', listOf(['api', 'tool_calling', 'vision', 'length_at_most'])] as const;
const OPTIONS = ['options', listOf(['cache_control'])] as const;
const USAGE = ['usage', listOf(['input_tokens', 'output_tokens', 'model'])] as const;
const REQUEST = [
  'request',
  listOf(['input_tokens', 'max_output_tokens', NEEDS, OPTIONS, 'retry', 'alone', 'budget', 'model', 'tier'], {
    kind: 'chat',
    choices: 1,
  }),
] as const;

const ANY_EVENT: Form = { layout: listOf(['type', 'result', 'actor', POLICY, 'reason', 'facts', 'rule']) };

const ADMISSION_FACTS = listOf(
  ['hold_id', 'held', 'model', 'source', 'suggested', REQUEST, 'labels', 'parent'],
  { suggested: null, output_limit: null, is_retry: false },
);
const ADMISSION: Form = {
  layout: listOf(['actor', POLICY, 'step', ['facts', ADMISSION_FACTS]], { type: 'call', result: 'allowed' }),
  sentence: ({ step, facts: { is_retry, model, held } }: CallAllowed) =>
    `${is_retry ? 'A retry' : `Step ${step}`} on "${model}", with $${held} held.`,
};

const REFUSAL_FACTS = listOf(['code', 'details', REQUEST, 'labels', 'parent']);
const REFUSAL: Form = {
  layout: listOf(['actor', POLICY, 'reason', ['facts', REFUSAL_FACTS], 'rule'], {
    type: 'call',
    result: 'denied',
  }),
};

const ENDING_FACTS = listOf(['hold_id', 'model', 'held', 'cost', USAGE], { estimated: false, failed: false });
const ENDING: Form = {
  layout: listOf(['actor', POLICY, ['facts', ENDING_FACTS]], { type: 'settlement', result: 'allowed' }),
  sentence: ({ facts: { cost, estimated, model, held } }: CallEnded) =>
    `Charged $${cost}${estimated ? ', estimated,' : ''} for "${model}" against a hold of $${held}.`,
};

/** A form's number is its place here. */
export const FORMS: readonly Form[] = [ANY_EVENT, ADMISSION, REFUSAL, ENDING];

function formOf(event: AuditedEvent): Form {
  if (event.reason === undefined) return event.type === 'call' ? ADMISSION : ENDING;
  return event.type === 'call' && event.result === 'denied' ? REFUSAL : ANY_EVENT;
}

/** The `reason` that a new event's entry has. */
export const sentenceOf = (event: AuditedEvent): string =>
  event.reason ?? formOf(event).sentence?.(event) ?? '';

/** What a link keeps of an event. Its plan and its time are the link's own. */
export function storedEntry(event: AuditedEvent): string {
  const { type, result, actor, policy, rule, reason, facts } = event;
  const step = 'step' in event ? event.step : undefined;
  const form = formOf(event);
  const values = form.layout.store({ type, result, actor, policy, rule, reason, step, facts });
  return JSON.stringify([FORMS.indexOf(form), values]);
}

type StoredEntry = Pick<AuditLink, 'plan' | 'at' | 'entry'>;

/** Entries that were loaded with plan metadata, and those from before format 3, are stored as they are shown. */
export const isWhole = ({ entry }: StoredEntry): boolean => !entry.startsWith('[');

function read({ plan, at, entry }: StoredEntry): [Form, Recorded] {
  const [number, values] = JSON.parse(entry) as [number, unknown];
  const form = FORMS[number];
  if (!form)
    throw new RangeError(`An audit entry of the plan "${plan}" is damaged. Run "holdpoint audit verify".`);
  return [form, Object.assign(form.layout.restore(values) as Recorded, { plan, at })];
}

/** The entry as it is shown, exported and hashed. Like the forms, its keys and their order never change. */
export function entryOf(link: StoredEntry): AuditEntry {
  if (isWhole(link)) return JSON.parse(link.entry) as AuditEntry;
  const [form, event] = read(link);
  const { type, at, rule, result, reason, actor, policy } = event;
  const facts: object = event.facts;
  return {
    timestamp: new Date(at).toISOString(),
    event_type: type,
    ...(type !== 'metadata_load' && { guard_name: rule ?? null }),
    result,
    reason: reason ?? form.sentence?.(event),
    context: { actor, policy_revision: policy.revision, policy_hash: policy.hash, ...facts },
  };
}

/** The event that one of Holdpoint's own entries was written for. An entry that was `loaded` is not one. */
export function recordedEvent(link: StoredEntry): Recorded {
  if (!isWhole(link)) return read(link)[1];
  const { event_type: type, guard_name, result, reason, context } = entryOf(link);
  const { actor, policy_revision: revision, policy_hash: hash, ...facts } = context ?? {};
  const { plan, at } = link;
  const rule = guard_name ?? undefined;
  return { type, result, plan, at, actor, policy: { revision, hash }, rule, reason, facts } as Recorded;
}
