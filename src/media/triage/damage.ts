import type { Recording } from './probe.js';
import type { Ending } from './program.js';

// Uneven timestamps upset the raw output, and say nothing of the input's health.
const HARMLESS = /non monotonically increasing dts|Last message repeated|^\s*$/;
// These have no gaps in time, so the samples must add up to the length in the header.
const GAPLESS = new Set(['mp3', 'flac', 'aiff']);
// An mp3's declared length includes its encoder's padding.
const PADDING_SECONDS = 0.3;

/** ffmpeg exits 0 on most damage, and only its log tells. */
export function complained({ succeeded, log }: Ending): boolean {
  // The last line may have been cut in two where the log was capped.
  const lines = log.split('\n').slice(0, -1);
  return !succeeded || lines.some((line) => !HARMLESS.test(line));
}

export function shorterThanDeclared(
  { format, seconds, lengthDeclared }: Recording,
  decoded: number,
): boolean {
  return GAPLESS.has(format) && lengthDeclared && decoded < (seconds ?? 0) - PADDING_SECONDS;
}
