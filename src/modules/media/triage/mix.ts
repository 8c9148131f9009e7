import { FULL_SCALE, peakOf } from './samples.js';
import type { ChannelWindow, SoundWindow } from './speech.js';

// 3 dB are left for the start of a word, which comes before the detector notices it.
const VOICE_PEAK = 0.7 * FULL_SCALE;
// A channel that only might hold a word is raised by at most 30 dB, since it may be hiss.
const LARGEST_DOUBTFUL_GAIN = 10 ** (30 / 20);

export const lengthOf = (windows: readonly SoundWindow[]): number =>
  windows.reduce((sum, [first]) => sum + (first?.samples.length ?? 0), 0);

/** A channel with its voice at a set level, or nothing if it has no voice. A bang elsewhere does not count. */
function levelled(windows: readonly ChannelWindow[], length: number): Float32Array | undefined {
  const peak = windows.reduce(
    (most, { samples, heard }) => (heard === 'nothing' ? most : Math.max(most, peakOf(samples))),
    0,
  );
  if (peak === 0) return undefined;
  const sure = windows.some(({ heard }) => heard === 'speech');
  const gain = Math.min(VOICE_PEAK / peak, sure ? Infinity : LARGEST_DOUBTFUL_GAIN);
  const channel = new Float32Array(length);
  let at = 0;
  for (const { samples } of windows)
    for (const sample of samples) channel[at++] = Math.max(-FULL_SCALE, Math.min(FULL_SCALE, sample * gain));
  return channel;
}

/** The channels in which a voice was heard, each as loud as the others, as 16-bit mono. */
export function mixVoices(windows: readonly SoundWindow[]): Buffer {
  const mix = new Float32Array(lengthOf(windows));
  for (const index of windows[0]?.keys() ?? []) {
    const channel = levelled(
      windows.flatMap((window) => window[index] ?? []),
      mix.length,
    );
    if (!channel) continue;
    // A channel of opposite phase is turned over, or it would cancel the others.
    const sign = channel.reduce((sum, sample, at) => sum + sample * (mix[at] ?? 0), 0) < 0 ? -1 : 1;
    channel.forEach((sample, at) => (mix[at] = (mix[at] ?? 0) + sign * sample));
  }
  const gain = (FULL_SCALE - 1) / Math.max(FULL_SCALE, peakOf(mix));
  const pcm = Buffer.alloc(mix.length * 2);
  mix.forEach((sample, at) => pcm.writeInt16LE(Math.round(sample * gain), at * 2));
  return pcm;
}
