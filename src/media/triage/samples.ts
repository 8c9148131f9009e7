import { lacksItsEnd, reportedDamage, shorterThanDeclared } from './damage.js';
import { UndecodableError } from './errors.js';
import { inputArguments, type Recording } from './probe.js';
import { fixedSizeChunks, outputOf, type ProgramOptions } from './program.js';

export const SAMPLE_RATE = 16_000;
export const BYTES_PER_SECOND = SAMPLE_RATE * 2;
export const FULL_SCALE = 32_768;
export const PCM_ARGUMENTS = ['-f', 's16le', '-ac', '1', '-ar', String(SAMPLE_RATE)];

export interface Survey {
  readonly seconds: number;
  /** From 0 to 1. */
  readonly peak: number;
  readonly damaged: boolean;
}

/**
 * The channel mixes to search for speech, in order. Channels of opposite phase cancel out in the mix, so one
 * alone is tried too.
 */
export function mixesOf(recording: Recording): Recording[] {
  return (recording.audio?.channels ?? 1) > 1 ? [recording, { ...recording, oneChannel: true }] : [recording];
}

/** The sound as 16-bit mono, `bytes` at a time. */
export function samplesOf(
  recording: Recording,
  bytes: number,
  options: ProgramOptions,
): AsyncGenerator<Buffer> {
  const { file, format, audio } = recording;
  if (!audio) throw new UndecodableError(`${file} holds no sound that can be decoded.`);
  // Without its checksums, a flac frame with overwritten bytes often decodes with no error.
  const checks = format === 'flac' ? ['-err_detect', 'crccheck'] : [];
  const input = ['-nostdin', '-v', 'error', ...checks, ...inputArguments(file), '-map', `0:${audio.index}`];
  return fixedSizeChunks(
    outputOf(
      'ffmpeg',
      [...input, ...(recording.oneChannel ? ['-af', 'pan=mono|c0=c0'] : []), ...PCM_ARGUMENTS, 'pipe:1'],
      options,
    ),
    bytes,
  );
}

function peakOf(pcm: Buffer): number {
  const view = new DataView(pcm.buffer, pcm.byteOffset, pcm.length);
  let peak = 0;
  for (let at = 0; at + 1 < pcm.length; at += 2) peak = Math.max(peak, Math.abs(view.getInt16(at, true)));
  return peak / FULL_SCALE;
}

/** Decodes all of the sound, since damage and the loudest moment can be anywhere. */
export async function survey(
  recording: Recording,
  signal?: AbortSignal,
  onProgress?: (seconds: number) => void,
): Promise<Survey> {
  let [bytes, peak, faults] = [0, 0, false];
  const options: ProgramOptions = { signal, onEnd: (exit) => (faults = reportedDamage(exit)) };
  for await (const pcm of samplesOf(recording, BYTES_PER_SECOND, options)) {
    bytes += pcm.length;
    peak = Math.max(peak, peakOf(pcm));
    onProgress?.(bytes / BYTES_PER_SECOND);
  }
  const seconds = bytes / BYTES_PER_SECOND;
  const damaged = faults || shorterThanDeclared(recording, seconds) || (await lacksItsEnd(recording));
  // Random bytes named .mp3 can decode to a few frames of noise.
  if (damaged && (bytes === 0 || recording.guessed)) {
    throw new UndecodableError(`${recording.file} holds no sound that can be decoded.`);
  }
  return { seconds, peak, damaged };
}
