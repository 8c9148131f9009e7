import { lacksItsEnd, reportedDamage, shorterThanDeclared } from './damage.js';
import { UndecodableError } from './errors.js';
import { type AudioTrack, inputArguments, type Recording } from './probe.js';
import { fixedSizeChunks, outputOf, type ProgramOptions } from './program.js';

export const SAMPLE_RATE = 16_000;
export const BYTES_PER_SECOND = SAMPLE_RATE * 2;
export const FULL_SCALE = 32_768;
export const PCM_ARGUMENTS = ['-f', 's16le', '-ac', '1', '-ar', String(SAMPLE_RATE)];

export interface Survey {
  readonly track: AudioTrack;
  readonly seconds: number;
  /** Of each channel, from 0 to 1. */
  readonly peaks: readonly number[];
  readonly damaged: boolean;
}

function splitChannels(pcm: Buffer, channels: number): Int16Array[] {
  const view = new DataView(pcm.buffer, pcm.byteOffset, pcm.length);
  return Array.from({ length: channels }, (_, channel) => {
    const samples = new Int16Array(Math.floor(pcm.length / 2 / channels));
    for (let at = 0; at < samples.length; at++)
      samples[at] = view.getInt16((at * channels + channel) * 2, true);
    return samples;
  });
}

/** The samples of each channel of a track, `count` at a time. */
export async function* samplesOf(
  { file, format, soundFilter }: Recording,
  { index, channels }: AudioTrack,
  count: number,
  options?: ProgramOptions,
): AsyncGenerator<Int16Array[]> {
  // Without its checksums, a flac frame with overwritten bytes often decodes with no error.
  const checks = format === 'flac' ? ['-err_detect', 'crccheck'] : [];
  // Beyond stereo, asking for a count of channels would remix them, and drop the subwoofer's.
  const layout = channels <= 2 ? ['-ac', String(channels)] : [];
  const args = [
    ...['-nostdin', '-v', 'error', ...checks, ...inputArguments(file), '-map', `0:${index}`],
    ...(soundFilter ? ['-af', soundFilter] : []),
    ...[...layout, '-f', 's16le', '-ar', String(SAMPLE_RATE), 'pipe:1'],
  ];
  for await (const pcm of fixedSizeChunks(outputOf('ffmpeg', args, options), count * channels * 2))
    yield splitChannels(pcm, channels);
}

export function peakOf(samples: Int16Array | Float32Array): number {
  let peak = 0;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  return peak;
}

/** Decodes all of a track, since damage and the loudest moment can be anywhere. Undefined if none of it decodes. */
async function survey(
  recording: Recording,
  track: AudioTrack,
  onProgress?: (seconds: number) => void,
): Promise<Survey | undefined> {
  let [count, faults] = [0, false];
  let peaks: number[] = [];
  const options: ProgramOptions = { onEnd: (exit) => (faults = reportedDamage(exit)) };
  for await (const channels of samplesOf(recording, track, SAMPLE_RATE, options)) {
    count += channels[0]?.length ?? 0;
    peaks = channels.map((samples, at) => Math.max(peaks[at] ?? 0, peakOf(samples) / FULL_SCALE));
    onProgress?.(count / SAMPLE_RATE);
  }
  const seconds = count / SAMPLE_RATE;
  const damaged = faults || shorterThanDeclared(recording, seconds) || (await lacksItsEnd(recording));
  // Random bytes named .mp3 can decode to a few frames of noise.
  return damaged && (count === 0 || recording.guessed) ? undefined : { track, seconds, peaks, damaged };
}

/** Surveys each track that can be decoded. There is at least one. */
export async function surveyTracks(
  recording: Recording,
  onProgress?: (seconds: number) => void,
): Promise<Survey[]> {
  const surveys: Survey[] = [];
  for (const track of recording.tracks) {
    const found = track.channels > 0 && (await survey(recording, track, onProgress));
    if (found) surveys.push(found);
  }
  if (surveys.length === 0)
    throw new UndecodableError(`${recording.file} holds no sound that can be decoded.`);
  return surveys;
}
