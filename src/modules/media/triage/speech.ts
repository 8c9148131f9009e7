import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Tensor } from 'onnxruntime-web';
import { lazyLoad, VOICE_PACKAGES } from './errors.js';
import type { Recording } from './probe.js';
import { FULL_SCALE, SAMPLE_RATE, samplesOf, type Survey } from './samples.js';

const WINDOW_SAMPLES = 512;
// The model expects each window to start with the end of the one before.
const CONTEXT_SAMPLES = 64;

const silero = lazyLoad('Voice detection', VOICE_PACKAGES, async () => {
  const model = createRequire(import.meta.url).resolve('@ricky0123/vad-web/dist/silero_vad_v6.onnx');
  const runtime = await import('onnxruntime-web');
  // The model is too small to gain from threads.
  runtime.env.wasm.numThreads = 1;
  const session = await runtime.InferenceSession.create(await readFile(model), { logSeverityLevel: 3 });
  return { runtime, session };
});

/** Gives the probability of speech in each successive window of one channel. */
async function speechDetector(gain: number): Promise<(window: Int16Array) => Promise<number>> {
  const { runtime, session } = await silero();
  const samples = new Float32Array(CONTEXT_SAMPLES + WINDOW_SAMPLES);
  const input = new runtime.Tensor('float32', samples, [1, samples.length]);
  const sr = new runtime.Tensor('int64', [BigInt(SAMPLE_RATE)]);
  let state: Tensor = new runtime.Tensor('float32', new Float32Array(2 * 128), [2, 1, 128]);
  return async (window) => {
    samples.copyWithin(0, WINDOW_SAMPLES).fill(0, CONTEXT_SAMPLES);
    window.forEach((sample, at) => (samples[CONTEXT_SAMPLES + at] = (sample * gain) / FULL_SCALE));
    const { output, stateN } = await session.run({ input, state, sr });
    if (!output || !stateN) throw new Error('The voice model gave no answer.');
    state = stateN;
    return Number(output.data[0]);
  };
}

export const WINDOW_SECONDS = WINDOW_SAMPLES / SAMPLE_RATE;
/** A quarter of a second. Anything shorter counts as speech only if the detector is sure. */
export const SHORTEST_RUN = Math.ceil(0.25 / WINDOW_SECONDS);
// +30 dB rescues a quiet microphone. More would turn its hiss into something loud.
const LARGEST_GAIN = 10 ** (30 / 20);
// Silero's own thresholds: once speech has begun, it takes less to keep it going.
const [STARTS_AT, GOES_ON_AT] = [0.5, 0.35];
// A brisk word reaches 0.9 within a window or two, where mains hum stays under 0.7.
const SURE_AT = 0.9;
// Noise, tones and keystrokes stay under 0.15, and the most hurried word passes 0.3.
const DOUBT_AT = 0.2;

/** One window of one channel. */
export interface ChannelWindow {
  readonly samples: Int16Array;
  /** `doubtful` is too little to pay a model for, and too much to call silence. */
  readonly heard: 'speech' | 'doubtful' | 'nothing';
}

/** The same window of each channel. */
export type SoundWindow = readonly ChannelWindow[];

export const holdsSpeech = (window: SoundWindow): boolean => window.some(({ heard }) => heard === 'speech');

async function channelListener(peak: number): Promise<(samples: Int16Array) => Promise<ChannelWindow>> {
  if (peak === 0) return (samples) => Promise.resolve({ samples, heard: 'nothing' });
  const probabilityOf = await speechDetector(Math.min(1 / peak, LARGEST_GAIN));
  let run = 0;
  return async (samples) => {
    const probability = await probabilityOf(samples);
    run = probability >= (run > 0 ? GOES_ON_AT : STARTS_AT) ? run + 1 : 0;
    if (run >= SHORTEST_RUN || probability >= SURE_AT) return { samples, heard: 'speech' };
    return { samples, heard: probability >= DOUBT_AT ? 'doubtful' : 'nothing' };
  };
}

/** Listens to each channel by itself, since in a mix one can cancel or drown another. */
export async function* soundWindows(
  recording: Recording,
  { track, peaks }: Survey,
): AsyncGenerator<SoundWindow> {
  if (peaks.every((peak) => peak === 0)) return;
  const listeners = await Promise.all(peaks.map(channelListener));
  for await (const channels of samplesOf(recording, track, WINDOW_SAMPLES)) {
    const window: ChannelWindow[] = [];
    for (const [at, listen] of listeners.entries())
      window.push(await listen(channels[at] ?? new Int16Array()));
    yield window;
  }
}
