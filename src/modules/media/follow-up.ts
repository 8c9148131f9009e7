import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { addTasks } from '../tasks/manage.js';
import { pathOf, type Segment } from './domain/names.js';
import type { OutputRow } from './domain/output.js';
import { type JournalFile, kindOf, stateOf } from './domain/status.js';
import { readSegment } from './journal.js';
import { awaitLease } from './lease.js';
import { uploaderOf } from './run.js';

function sectionOf(entry: JournalFile, title: string, rows: readonly OutputRow[]): string[] {
  const lines = rows
    .filter(({ text }) => text.trim() !== '')
    .sort((a, b) => a.start_seconds - b.start_seconds)
    .map(({ start_seconds, text }) => `[${Math.floor(start_seconds)} s] ${text.trim()}`);
  if (lines.length === 0) return [];
  const caveat = entry.output.header?.partial ? ' (damaged, so some of it is missing)' : '';
  return [[`${title} ${entry.file}${caveat}:`, ...lines].join('\n')];
}

function sectionsOf(entry: JournalFile): string[] {
  const { rows } = entry.output;
  const spoken = (row: OutputRow): boolean => row.soundtrack ?? kindOf(entry) === 'audio';
  const shown = rows.filter((row) => !spoken(row));
  return [
    ...sectionOf(entry, 'Transcript of', rows.filter(spoken)),
    ...sectionOf(entry, 'On screen in', shown),
  ];
}

function gapIn(entry: JournalFile): string[] {
  if (stateOf(entry) === 'failed') return [`${entry.file} could not be analysed, and is missing here.`];
  return entry.output.header?.speech_unheard ? [`The speech in ${entry.file} was not transcribed.`] : [];
}

/** The text for a segment's follow-up tasks. There is none while a file is pending, or when none has content. */
export function segmentText(entries: readonly JournalFile[]): string | undefined {
  if (entries.some((entry) => stateOf(entry) === 'pending')) return undefined;
  const sections = entries.filter((entry) => stateOf(entry) === 'analyzed').flatMap(sectionsOf);
  return sections.length === 0 ? undefined : [...sections, ...entries.flatMap(gapIn)].join('\n\n');
}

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
    const caller = { name: 'media', ...(await uploaderOf(context, segment)) };
    const added = await addTasks({ ...context, caller }, tasks);
    return added.ok ? accept(added.value.map(({ id }) => id)) : added;
  } finally {
    await lease.release();
  }
}
