// Looks in the store for the turns that a conversation carries on.
import type { Conversation } from '../../core/conversations/conversation.js';
import { bestFitting, isWeak } from '../../core/conversations/fit.js';
import {
  briefHashOf,
  hashOf,
  historyHashOf,
  LATEST,
  type Mark,
  Past,
  startOf,
} from '../../core/conversations/mark.js';
import { decideUnanswered } from '../../core/conversations/places.js';
import { type Claim, type Continuation, isWaiting, type Turn } from '../../core/conversations/turn.js';
import type { RecordKey } from '../../core/state.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { type Store, StoreUnavailableError } from '../store.js';

// A client may put words of its own in the model's mouth, or keep half of a reply that was cut off.
const MOST_REPLIES_TRIED = 4;
const MOST_TURNS = 200;

/** The turns with a mark's reply. Where there are many, those that have the most of its latest messages. */
async function turnsLike(store: Store, mark: Mark): Promise<Turn[]> {
  function sharing(count: number): Promise<Turn[]> {
    const start = startOf(mark, count);
    return store.list('turn', { after: start, before: `${start}~`, limit: MOST_TURNS });
  }
  const shown = Math.min(mark.length, LATEST);
  const closest = await sharing(shown);
  if (closest.length === MOST_TURNS) {
    const exact = await store.get('turn', mark.id);
    return exact ? [exact] : closest;
  }
  if (closest.length > 0) return closest;
  const all = await sharing(0);
  for (let count = shown - 1; all.length === MOST_TURNS && count > 0; count--) {
    const closer = await sharing(count);
    if (closer.length > 0) return closer;
  }
  return all;
}

export interface Search {
  readonly continues?: Continuation;
  /** The `opening` of the run that the request starts, if it joins none. */
  readonly opening: string;
  /** All of the request's messages. */
  readonly past: Past;
}

export async function findTurns(
  store: Store,
  scope: string,
  { messages, follows }: Conversation,
): Promise<Search> {
  const start = new Past(scope);
  const followed = follows === undefined ? undefined : await store.get('turn', start.markOfId(follows).id);
  if (followed) {
    const continues = { turns: [followed], exact: followed.id, next: briefHashOf(messages) };
    return { continues, opening: followed.opening, past: start.with(messages) };
  }

  const opening = hashOf(messages[0]);
  const replies = messages.flatMap((reply, index) => (reply.role === 'model' ? { reply, index } : []));
  let unknown: Search | undefined;
  for (const { reply, index } of replies.slice(-MOST_REPLIES_TRIED).reverse()) {
    const before = start.with(messages.slice(0, index));
    const mark = before.markOf(reply);
    const echo = { reply, mark, opening, isLast: !unknown };
    unknown ??= { opening: historyHashOf(mark), past: before.with(messages.slice(index)) };
    const turns = bestFitting(await turnsLike(store, mark), echo);
    if (turns.length === 0) continue;
    const next = briefHashOf(messages.slice(index + 1, replies.find((each) => each.index > index)?.index));
    return { ...unknown, continues: { turns, exact: mark.id, next, isWeak: isWeak(echo) } };
  }
  return unknown ?? { opening, past: start.with(messages) };
}

/** What claiming a run is likely to touch. */
export function claimKeys({ turns }: Continuation): RecordKey[] {
  return turns.flatMap(({ id, places }): RecordKey[] => {
    const likely = places.find(isWaiting) ?? places.at(-1);
    return [{ kind: 'turn', id }, ...(likely ? [planKey(likely.plan)] : [])];
  });
}

/** Keeps a run for the retry of a call that claimed it and got no reply. */
export async function noteUnanswered(context: Context, { id, plan }: Claim): Promise<void> {
  try {
    await execute(context, [{ kind: 'turn', id }], (_scope, state) => decideUnanswered(state, id, plan));
  } catch (error) {
    // The retry still finds this run, or one that has been the same so far.
    if (!(error instanceof StoreUnavailableError)) throw error;
  }
}
