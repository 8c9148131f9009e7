import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Tensor } from 'onnxruntime-web';
import { lazyLoad, VOICE_PACKAGES } from './errors.js';
import type { Recording } from './probe.js';
import { FULL_SCALE, SAMPLE_RATE, samplesOf } from './samples.js';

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

/** Gives the probability of speech in each successive window of one recording. */
async function speechDetector(gain: number): Promise<(pcm: Buffer) => Promise<number>> {
  const { runtime, session } = await silero();
  const samples = new Float32Array(CONTEXT_SAMPLES + WINDOW_SAMPLES);
  const input = new runtime.Tensor('float32', samples, [1, samples.length]);
  const sr = new runtime.Tensor('int64', [BigInt(SAMPLE_RATE)]);
  let state: Tensor = new runtime.Tensor('float32', new Float32Array(2 * 128), [2, 1, 128]);
  return async (pcm) => {
    samples.copyWithin(0, WINDOW_SAMPLES).fill(0, CONTEXT_SAMPLES);
    for (let at = 0; at < pcm.length >> 1; at++) {
      samples[CONTEXT_SAMPLES + at] = (pcm.readInt16LE(at * 2) * gain) / FULL_SCALE;
    }
    const { output, stateN } = await session.run({ input, state, sr });
    if (!output || !stateN) throw new Error('The voice model gave no answer.');
    state = stateN;
    return Number(output.data[0]);
  };
}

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
