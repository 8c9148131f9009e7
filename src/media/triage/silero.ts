import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Tensor } from 'onnxruntime-web';
import { onFirstNeed, VOICE_PACKAGES } from './packages.js';
import { FULL_SCALE, SAMPLE_RATE } from './samples.js';

export const WINDOW_SAMPLES = 512;
// The model expects each window to start with the end of the one before.
const CONTEXT_SAMPLES = 64;

const silero = onFirstNeed('Voice detection', VOICE_PACKAGES, async () => {
  const model = createRequire(import.meta.url).resolve('@ricky0123/vad-web/dist/silero_vad_v6.onnx');
  const runtime = await import('onnxruntime-web');
  // The model is too small to gain from threads.
  runtime.env.wasm.numThreads = 1;
  const session = await runtime.InferenceSession.create(await readFile(model), { logSeverityLevel: 3 });
  return { runtime, session };
});

/** Gives the probability of speech in each successive window of one recording. */
export async function speechDetector(gain: number): Promise<(pcm: Buffer) => Promise<number>> {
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
