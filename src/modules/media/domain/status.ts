import type { Segment } from './names.js';
import type { Output } from './output.js';

const KINDS = ['audio', 'screen'] as const;
export type MediaKind = (typeof KINDS)[number];

// Of several files of one kind, the state that comes first here is reported.
const STATES = ['pending', 'failed', 'analyzed', 'empty'] as const;
export type MediaState = (typeof STATES)[number];

/** A recording with its output, or either of them alone. */
export interface JournalFile extends Segment {
  /** The recording's name, or the output's when it is alone. */
  readonly file: string;
  readonly has_recording: boolean;
  /** Guessed from the name. It is used until the file has an output. */
  readonly presumed_kind: MediaKind | undefined;
  readonly output: Output;
}

export interface ListedFile {
  readonly day: string;
  readonly segment: string;
  readonly file: string;
  readonly reason_code: string;
}

export interface MediaStatus {
  /** By `KEY/SEGMENT`. */
  readonly segments: Readonly<Record<string, Partial<Record<MediaKind, MediaState>>>>;
  readonly blockers: readonly { segment: string; dimension: 'not_sensed'; detail: string }[];
  readonly failed: readonly ListedFile[];
  readonly empty: readonly ListedFile[];
  /** Analysed as far as they could be decoded. */
  readonly partial: readonly ListedFile[];
}

export const labelOf = ({ key, segment }: Segment): string => `${key}/${segment}`;
export const stateOf = ({ output }: JournalFile): MediaState => output.header?._processing.state ?? 'pending';

export function kindOf({ output: { header }, presumed_kind }: JournalFile): MediaKind {
  if (!header) return presumed_kind ?? 'audio';
  return header._processing.handler === 'describe' ? 'screen' : 'audio';
}

function listed(entry: JournalFile): ListedFile {
  const reason_code = entry.output.header?._processing.reason_code ?? '';
  return { day: entry.day, segment: labelOf(entry), file: entry.file, reason_code };
}

export function deriveStatus(entries: readonly JournalFile[]): MediaStatus {
  const segments: Record<string, Partial<Record<MediaKind, MediaState>>> = {};
  for (const entry of entries) {
    const kinds = (segments[labelOf(entry)] ??= {});
    // A file that is not a recording, such as a note, does not affect its segment's state.
    if (!entry.presumed_kind && listed(entry).reason_code === 'corrupt_input') continue;
    const [kind, own] = [kindOf(entry), stateOf(entry)];
    kinds[kind] = STATES.find((state) => state === own || state === kinds[kind]);
  }
  const inState = (state: MediaState): JournalFile[] => entries.filter((entry) => stateOf(entry) === state);
  return {
    segments,
    blockers: Object.entries(segments).flatMap(([segment, kinds]) =>
      KINDS.filter((kind) => kinds[kind] === 'pending').map((kind) => ({
        segment,
        dimension: 'not_sensed' as const,
        detail: `${kind}=pending`,
      })),
    ),
    failed: inState('failed').map(listed),
    empty: inState('empty').map(listed),
    partial: inState('analyzed')
      .filter(({ output }) => output.header?.partial)
      .map(listed),
  };
}
