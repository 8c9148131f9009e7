// A mark is the hashes by which a point in a conversation is known again. It holds none of the words.
import { createHash, type Hash, hash } from 'node:crypto';
import { canonicalJson } from '../json.js';
import type { Message, ModelCall, ModelMessage } from './conversation.js';

/**
 * A mark's id is three hashes in a row: of the reply, of each of the latest messages from the reply backwards, and
 * of the whole history. The marks of all histories that end alike therefore begin alike, and a store can list them.
 */
export interface Mark {
  readonly id: string;
  /** How many messages the history has. */
  readonly length: number;
}

const REPLY_LETTERS = 12;
const MESSAGE_LETTERS = 4;
const HISTORY_LETTERS = 10;
/** How many of the latest messages have a hash of their own. */
export const LATEST = 8;

const shortHash = (text: string, letters = HISTORY_LETTERS): string =>
  hash('sha256', text, 'base64url').slice(0, letters);

const SAMPLED_LETTERS = 100;

/** Stands for a long text, since hashing a whole history would slow every call. */
function sampleOf(text: string): string {
  if (text.length <= 2 * SAMPLED_LETTERS) return text;
  return text.slice(0, SAMPLED_LETTERS) + text.length + text.slice(-SAMPLED_LETTERS);
}

/** Clients parse JSON, and write it again in their own way. */
function inOneSpelling(given: unknown): string {
  try {
    if (typeof given !== 'string') return canonicalJson(given);
    return /^\s*[[{]/.test(given) ? canonicalJson(JSON.parse(given)) : given;
  } catch {
    return typeof given === 'string' ? given : '';
  }
}

const argumentsOf = ({ arguments: given }: ModelCall): string =>
  inOneSpelling(typeof given === 'string' ? given.trim() || {} : (given ?? {}));

/** Clients join a reply's parts with spaces of their own, and drop reasoning that was written into its text. */
const wordsOf = ({ text }: Message): string =>
  inOneSpelling(text.replace(/^[^]*<\/think>/, '')).replace(/\s+/g, '');

const callsOf = (message: Message): readonly ModelCall[] => (message.role === 'model' ? message.calls : []);

/** A message in full. Text beside tool calls is left out, as some clients leave it out. */
function spell(message: Message, text = message.text.trim()): string {
  const calls = callsOf(message).map((call) => `${call.id} ${call.name} ${argumentsOf(call)}`);
  return [message.role, ...(calls.length > 0 ? calls : [text]), message.attachments?.map(sampleOf)].join(
    '\0',
  );
}

/** A message in brief. */
function sketch(message: Message): string {
  const calls = callsOf(message).map(({ id, name }) => id + name);
  const attachments = message.attachments?.map(sampleOf) ?? [];
  return `${message.role}\0${sampleOf(message.text.trim())}\0${calls.join()}\0${attachments.join()}\0`;
}

export const hashOf = (message: Message | undefined): string => (message ? shortHash(spell(message)) : '');

export const briefHashOf = (messages: readonly Message[]): string => shortHash(messages.map(sketch).join(''));

export const historyHashOf = ({ id }: Mark): string => id.slice(-HISTORY_LETTERS);

/** The start of the ids of all marks that have this one's reply, and its `count` latest messages. */
export const startOf = ({ id }: Mark, count: number): string =>
  id.slice(0, REPLY_LETTERS + count * MESSAGE_LETTERS);

/** How many messages in a row are the same in two marks of one reply, from that reply backwards. */
export function sharedMessages(one: Mark, other: Mark): number {
  const most = Math.min(one.length, other.length, LATEST);
  let count = 0;
  while (count < most && startOf(one, count + 1) === startOf(other, count + 1)) count++;
  return count;
}

/** The messages before a reply, as hashes. Only requests of the same `scope` can have the same marks. */
export class Past {
  constructor(
    readonly scope: string,
    private readonly sketches: Hash = createHash('sha256'),
    /** The latest first. */
    private readonly latest: readonly string[] = [],
    private readonly length = 0,
  ) {}

  with(messages: readonly Message[]): Past {
    if (messages.length === 0) return this;
    const sketches = this.sketches.copy().update(messages.map(sketch).join(''));
    const latest = [
      ...messages
        .slice(1 - LATEST)
        .reverse()
        .map(hashOf),
      ...this.latest,
    ].slice(0, LATEST - 1);
    return new Past(this.scope, sketches, latest, this.length + messages.length);
  }

  markOf(reply: ModelMessage): Mark {
    const [words, call] = [wordsOf(reply), reply.calls.at(-1)];
    const own = shortHash(spell(reply, words));
    const latest = [own, ...this.latest];
    const history = this.sketches.copy().update(latest.join('') + words);
    const parts = [
      shortHash(this.scope + (call ? `${call.id} ${call.name}` : own), REPLY_LETTERS),
      ...latest.map((each) => each.slice(0, MESSAGE_LETTERS)),
      history.digest('base64url').slice(0, HISTORY_LETTERS),
    ];
    return { id: parts.join(''), length: this.length + 1 };
  }

  /** The mark of a reply that is known by the provider's id for it. */
  markOfId(id: string): Mark {
    return { id: shortHash(`${this.scope}id ${id}`, REPLY_LETTERS + HISTORY_LETTERS), length: 0 };
  }
}
