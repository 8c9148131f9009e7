import { pathOf, type Segment } from '../core/media/names.js';
import { accept, type Outcome } from '../core/refusal.js';
import type { Context } from '../engine/context.js';
import { addTasks } from '../engine/tasks/manage.js';
import { readSegment } from './journal.js';
import { awaitLease } from './lease.js';
import { budgetOf } from './plan.js';
import { segmentText } from './records/segment-text.js';

/**
 * Queues a segment's follow-up tasks if they are due, and gives their ids. The tasks are themselves the
 * record of that, and are added all or none, so no crash can lose or repeat them.
 */
export async function queueFollowUps(context: Context, segment: Segment): Promise<Outcome<string[]>> {
  const { journal, follow_up } = context.policy.media;
  const idOf = (index: number): string => `media:${pathOf(segment)}:${index + 1}`;
  async function dueText(): Promise<string | undefined> {
    if (follow_up.length === 0 || (await context.store.get('task', idOf(0)))) return undefined;
    return segmentText(await readSegment(journal, segment));
  }
  if ((await dueText()) === undefined) return accept([]);

  // An upload holds this lease too, so half of one is never taken for the whole segment.
  const lease = await awaitLease(context, pathOf(segment));
  try {
    const text = await dueText();
    if (text === undefined) return accept([]);
    const tasks = follow_up.map(({ prompt, tier }, index) => ({
      id: idOf(index),
      idempotency_key: idOf(index),
      prompt: `${prompt}\n\nSegment ${pathOf(segment)}\n\n${text}`,
      tier,
    }));
    const caller = { name: 'media', budget: await budgetOf(context, segment) };
    const added = await addTasks({ ...context, caller }, tasks);
    return added.ok ? accept(added.value.map(({ id }) => id)) : added;
  } finally {
    await lease.release();
  }
}
