import type { Recording } from './probe.js';
import { SAMPLE_RATE, samplesOf } from './samples.js';
import { speechDetector, WINDOW_SAMPLES } from './silero.js';

export const WINDOW_SECONDS = WINDOW_SAMPLES / SAMPLE_RATE;
/** A quarter of a second. Asking for more loses short words. */
export const SHORTEST_RUN = Math.ceil(0.25 / WINDOW_SECONDS);
// +30 dB rescues a quiet microphone. More would turn its hiss into something loud.
const LARGEST_GAIN = 10 ** (30 / 20);
// Silero's own thresholds: once speech has begun, it takes less to keep it going.
const [STARTS_AT, GOES_ON_AT] = [0.5, 0.35];

export interface SoundWindow {
  readonly pcm: Buffer;
  /** How many windows in a row, ending with this one, sound like speech. */
  readonly run: number;
}

export async function* soundWindows(
  recording: Recording,
  peak: number,
  signal?: AbortSignal,
): AsyncGenerator<SoundWindow> {
  if (peak === 0) return;
  const probabilityOf = await speechDetector(Math.min(1 / peak, LARGEST_GAIN));
  let run = 0;
  for await (const pcm of samplesOf(recording, WINDOW_SAMPLES * 2, { signal })) {
    run = (await probabilityOf(pcm)) >= (run > 0 ? GOES_ON_AT : STARTS_AT) ? run + 1 : 0;
    yield { pcm, run };
  }
}
