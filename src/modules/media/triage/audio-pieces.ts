import { flacOf } from './encode.js';
import { lengthOf, mixVoices } from './mix.js';
import { probe } from './probe.js';
import { BYTES_PER_SECOND, SAMPLE_RATE, surveyTracks } from './samples.js';
import { holdsSpeech, SHORTEST_RUN, type SoundWindow, soundWindows, WINDOW_SECONDS } from './speech.js';

// 19.2 MB even if nothing compresses, where providers accept 25.
const LONGEST_SECONDS = 600;
// Providers refuse a clip of less than a tenth of a second.
const FEWEST_BYTES = BYTES_PER_SECOND / 4;
const PAUSE_WINDOWS = 6;

export interface AudioPiece {
  /** Counts the pieces that are given, from 0. */
  readonly index: number;
  readonly start_seconds: number;
  readonly seconds: number;
  readonly flac: Uint8Array;
}

function energyOf(window: SoundWindow): number {
  let energy = 0;
  for (const { samples } of window) for (const sample of samples) energy += sample ** 2;
  return energy;
}

/** The middle of the quietest moment in the last third, so that no word is cut in two. */
function quietestCut(windows: readonly SoundWindow[]): number {
  const from = Math.floor((windows.length * 2) / 3);
  const energies = windows.slice(from).map(energyOf);
  let [cut, least] = [windows.length, Infinity];
  for (let at = 0; at + PAUSE_WINDOWS <= energies.length; at++) {
    const energy = energies.slice(at, at + PAUSE_WINDOWS).reduce((sum, one) => sum + one);
    if (energy <= least) [cut, least] = [from + at + PAUSE_WINDOWS / 2, energy];
  }
  return cut;
}

async function* stretchesOf(
  windows: AsyncIterable<SoundWindow>,
  most: number,
): AsyncGenerator<SoundWindow[]> {
  const waiting: SoundWindow[] = [];
  for await (const window of windows) {
    if (waiting.length === most) yield waiting.splice(0, quietestCut(waiting));
    waiting.push(window);
  }
  yield waiting;
}

/** The stretches that hold speech, track after track, as 16 kHz mono flac. The same file gives the same pieces. */
export async function* audioPieces(
  file: string,
  { max_seconds }: { readonly max_seconds: number },
): AsyncGenerator<AudioPiece> {
  const most = Math.floor(Math.min(max_seconds, LONGEST_SECONDS) / WINDOW_SECONDS);
  if (!(most >= SHORTEST_RUN)) throw new RangeError('max_seconds must leave room for a word: 0.3 or more.');
  const recording = await probe(file);
  let index = 0;
  for (const survey of await surveyTracks(recording)) {
    let passed = 0;
    for await (const windows of stretchesOf(soundWindows(recording, survey), most)) {
      const start_seconds = passed / SAMPLE_RATE;
      passed += lengthOf(windows);
      if (!windows.some(holdsSpeech)) continue;
      const voices = mixVoices(windows);
      const sound = Buffer.concat([voices], Math.max(voices.length, FEWEST_BYTES));
      const seconds = sound.length / BYTES_PER_SECOND;
      yield { index: index++, start_seconds, seconds, flac: await flacOf(sound) };
    }
  }
}
