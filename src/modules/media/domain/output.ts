import * as z from 'zod';

const headerSchema = z.object({
  _processing: z.object({
    state: z.enum(['analyzed', 'empty', 'failed']),
    reason_code: z.string(),
    handler: z.enum(['transcribe', 'describe']),
    attempted_at: z.string(),
  }),
  qualified_count: z.number().optional(),
  partial: z.boolean().optional(),
  /** For a video with speech: whether that went untranscribed. */
  speech_unheard: z.boolean().optional(),
});

const rowSchema = z.object({
  /** Which piece or frame it is, so that a later run does not pay for it again. */
  index: z.int(),
  start_seconds: z.number(),
  /** The length of a piece of audio. */
  seconds: z.number().optional(),
  text: z.string(),
  model: z.string(),
  /** Marks a piece of a video's sound. These are counted apart from its frames. */
  soundtrack: z.literal(true).optional(),
});

export type Header = z.output<typeof headerSchema>;
export type Handler = Header['_processing']['handler'];
export type OutputRow = z.output<typeof rowSchema>;

/** What can be read of an output. Without a header it records no outcome, though it may hold paid rows. */
export interface Output {
  readonly header?: Header;
  readonly rows: readonly OutputRow[];
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function jsonLines(text: string): unknown[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map(tryParseJson);
}

export function rowsIn(lines: readonly unknown[]): OutputRow[] {
  return lines.flatMap((line) => rowSchema.safeParse(line).data ?? []);
}

export function parseOutput(text: string): Output {
  const lines = jsonLines(text);
  const header = lines.includes(undefined) ? undefined : headerSchema.safeParse(lines[0]).data;
  return { header, rows: rowsIn(lines) };
}

export function formatOutput(header: Header, rows: readonly OutputRow[]): string {
  return [header, ...rows].map((line) => `${JSON.stringify(line)}\n`).join('');
}
