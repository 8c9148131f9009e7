import { checkDay, type Segment } from '../core/media/names.js';
import { deriveStatus, type Entry, type MediaStatus } from './records/status.js';
import { accept, type Outcome } from '../core/refusal.js';
import { listSegments, readSegment } from './journal.js';

export async function statusOf(journal: string, segments: readonly Segment[]): Promise<MediaStatus> {
  const entries: Entry[] = [];
  for (const segment of segments) {
    // The rows are let go, since a whole journal's would not fit in memory.
    for (const entry of await readSegment(journal, segment))
      entries.push({ ...entry, output: { header: entry.output.header, rows: [] } });
  }
  return deriveStatus(entries);
}

/** Reads a day's state from the journal alone. It decodes nothing and writes nothing. */
export async function mediaStatus(journal: string, day: string): Promise<Outcome<MediaStatus>> {
  const checked = checkDay(day);
  return checked.ok ? accept(await statusOf(journal, await listSegments(journal, day))) : checked;
}
