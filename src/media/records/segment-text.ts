import { type JournalFile, kindOf, stateOf } from './status.js';

function sectionOf(entry: JournalFile): string[] {
  const lines = entry.output.rows
    .filter(({ text }) => text.trim() !== '')
    .map(({ start_seconds, text }) => `[${Math.floor(start_seconds)} s] ${text.trim()}`);
  if (lines.length === 0) return [];
  const title = kindOf(entry) === 'audio' ? 'Transcript of' : 'On screen in';
  const caveat = entry.output.header?.partial ? ' (damaged, so some of it is missing)' : '';
  return [[`${title} ${entry.file}${caveat}:`, ...lines].join('\n')];
}

/** The text for a segment's follow-up tasks. There is none while a file is pending, or when none has content. */
export function segmentText(entries: readonly JournalFile[]): string | undefined {
  if (entries.some((entry) => stateOf(entry) === 'pending')) return undefined;
  const sections = entries.filter((entry) => stateOf(entry) === 'analyzed').flatMap(sectionOf);
  const gaps = entries
    .filter((entry) => stateOf(entry) === 'failed')
    .map(({ file }) => `${file} could not be analysed, and is missing here.`);
  return sections.length === 0 ? undefined : [...sections, ...gaps].join('\n\n');
}
