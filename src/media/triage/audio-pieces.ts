import { flacOf } from './encode.js';
import { probe, type Recording } from './probe.js';
import { BYTES_PER_SECOND, mixesOf, survey } from './samples.js';
import { SHORTEST_RUN, type SoundWindow, soundWindows, WINDOW_SECONDS } from './speech.js';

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

function energyOf({ pcm }: SoundWindow): number {
  let energy = 0;
  for (let at = 0; at + 1 < pcm.length; at += 2) energy += pcm.readInt16LE(at) ** 2;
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

/** The stretches of a recording that hold speech, as 16 kHz mono flac. The same file gives the same pieces. */
export async function* audioPieces(
  file: string,
  { max_seconds, signal }: { readonly max_seconds: number; readonly signal?: AbortSignal },
): AsyncGenerator<AudioPiece> {
  const most = Math.floor(Math.min(max_seconds, LONGEST_SECONDS) / WINDOW_SECONDS);
  if (!(most >= SHORTEST_RUN)) throw new RangeError('max_seconds must leave room for a word: 0.3 or more.');
  for (const mix of mixesOf(await probe(file, signal))) {
    if ((yield* piecesOf(mix, most, signal)) > 0) return;
  }
}

/** Returns how many pieces there were. */
async function* piecesOf(
  recording: Recording,
  most: number,
  signal?: AbortSignal,
): AsyncGenerator<AudioPiece, number> {
  const { peak } = await survey(recording, signal);
  let [index, passed] = [0, 0];
  for await (const windows of stretchesOf(soundWindows(recording, peak, signal), most)) {
    const start_seconds = passed / BYTES_PER_SECOND;
    const bytes = windows.reduce((sum, { pcm }) => sum + pcm.length, 0);
    passed += bytes;
    if (!windows.some(({ run }) => run >= SHORTEST_RUN)) continue;
    const padding = Buffer.alloc(Math.max(0, FEWEST_BYTES - bytes));
    const sound = Buffer.concat([...windows.map(({ pcm }) => pcm), padding]);
    const seconds = sound.length / BYTES_PER_SECOND;
    yield { index: index++, start_seconds, seconds, flac: await flacOf(sound, signal) };
  }
  return index;
}
