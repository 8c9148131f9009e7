import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { accept, type Outcome } from '../../core/refusal.js';
import { chronicleOf, folderOf, listFolder } from './disk.js';
import { checkDay, isDay, isOutput, isSegment, outputOf, type Segment } from './domain/names.js';
import { type Output, parseOutput } from './domain/output.js';
import { deriveStatus, type JournalFile, type MediaKind, type MediaStatus } from './domain/status.js';
import { kindByExtension } from './triage/index.js';

async function foldersIn(folder: string): Promise<string[]> {
  return (await listFolder(folder)).filter((each) => each.isDirectory()).map(({ name }) => name);
}

/** The segments of one day or of all, oldest day first. */
export async function listSegments(journal: string, only?: string): Promise<Segment[]> {
  const root = chronicleOf(journal);
  const segments: Segment[] = [];
  for (const day of only === undefined ? (await foldersIn(root)).filter(isDay) : [only]) {
    for (const key of await foldersIn(join(root, day))) {
      const names = (await foldersIn(join(root, day, key))).filter(isSegment);
      segments.push(...names.map((segment) => ({ day, key, segment })));
    }
  }
  return segments;
}

/** An output that is missing or cannot be read records no outcome. */
export function readOutput(path: string): Promise<Output> {
  return readFile(path, 'utf8').then(parseOutput, () => ({ rows: [] }));
}

function presumedKind(file: string): MediaKind | undefined {
  if (isOutput(file)) return /screen|video|monitor/i.test(file) ? 'screen' : 'audio';
  const kind = kindByExtension(file);
  return kind === 'video' ? 'screen' : kind;
}

export async function readSegment(journal: string, segment: Segment): Promise<JournalFile[]> {
  const folder = folderOf(journal, segment);
  const found = await listFolder(folder);
  // A link is not followed, since it could send a file from outside the journal to a model.
  const recordings = found.filter((each) => each.isFile() && !isOutput(each.name)).map(({ name }) => name);
  const claimed = new Set(recordings.map(outputOf));
  const alone = found.map(({ name }) => name).filter((name) => isOutput(name) && !claimed.has(name));
  const entries: JournalFile[] = [];
  for (const file of [...recordings, ...alone]) {
    const has_recording = !isOutput(file);
    // Recordings copied in by hand can share an output's name. Neither then counts as processed.
    const shared = has_recording && recordings.filter((each) => outputOf(each) === outputOf(file)).length > 1;
    const output = shared ? { rows: [] } : await readOutput(join(folder, outputOf(file)));
    entries.push({ ...segment, file, has_recording, presumed_kind: presumedKind(file), output });
  }
  return entries;
}

export async function statusOf(journal: string, segments: readonly Segment[]): Promise<MediaStatus> {
  const entries: JournalFile[] = [];
  for (const segment of segments) {
    // The rows are dropped, since a whole journal's would not fit in memory.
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
