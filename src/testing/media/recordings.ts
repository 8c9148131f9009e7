import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { kindByExtension, type RecordingKind } from '../../modules/media/triage/index.js';
import { wholeOutputOf } from '../../modules/media/triage/program.js';
import { BYTES_PER_SECOND, PCM_ARGUMENTS, SAMPLE_RATE } from '../../modules/media/triage/samples.js';
import { memo } from '../../policy/memo.js';
import { expectThat } from '../expect.js';

export const SCREEN = { width: 640, height: 480 };
export type Box = readonly [left: number, top: number, width: number, height: number];

// The sixteen cells of markers 6, 7, 4 and 2 of DICT_4X4_50, row by row. A set bit is white.
const MARKERS = [0x9e2e, 0xc4f2, 0x549e, 0x332d];
const CELL = 6;

/** A light grey screen, a byte for each pixel. */
export class DrawnScreen {
  readonly pixels = Buffer.alloc(SCREEN.width * SCREEN.height, 230);

  fill([left, top, width, height]: Box, shade: number): this {
    for (let y = top; y < top + height; y++)
      this.pixels.fill(shade, y * SCREEN.width + left, y * SCREEN.width + left + width);
    return this;
  }

  /** Strokes like lines of text. Each `page` looks different from the one before. */
  text(lines: number, page = 0, [left, top] = [16, 16]): this {
    for (let line = 0; line < lines; line++)
      for (let letter = 0; letter < 22; letter++)
        this.fill([left + letter * 12 + (page % 2) * 5, top + line * 16, 4, 10], 20);
    return this;
  }

  /** A window with markers in its corners: top left, top right, bottom left, bottom right. */
  window(box: Box = [0, 0, SCREEN.width, SCREEN.height], markers = 4): this {
    const [left, top, width, height] = box;
    this.fill(box, 255);
    for (const [corner, bits] of MARKERS.slice(0, markers).entries()) {
      const x = corner % 2 ? left + width - 8 * CELL : left + 2 * CELL;
      const y = corner > 1 ? top + height - 8 * CELL : top + 2 * CELL;
      this.fill([x, y, 6 * CELL, 6 * CELL], 0);
      for (let cell = 0; cell < 16; cell++)
        if (bits & (0x8000 >> cell))
          this.fill([x + CELL * (1 + (cell % 4)), y + CELL * (1 + (cell >> 2)), CELL, CELL], 255);
    }
    return this;
  }
}

/** Screens that each differ from the one before. */
export function pages(count: number): DrawnScreen[] {
  return Array.from({ length: count }, (_, page) => new DrawnScreen().text(4 + (page % 20), page));
}

// The first three formants of "ah", "ee", "oh", "eh" and "oo", in hertz.
const VOWELS = [
  [730, 1090, 2440],
  [270, 2290, 3010],
  [570, 840, 2410],
  [530, 1840, 2480],
  [300, 870, 2240],
];
const SYLLABLES_PER_SECOND = 4;
const DECAY = Math.exp((-Math.PI * 90) / SAMPLE_RATE);

/** One second of babble: pulses of a falling pitch, through resonators that glide from vowel to vowel. */
function babble(): number[] {
  const resonators = [0, 1, 2].map(() => ({ last: 0, before: 0 }));
  let phase = 0;
  return Array.from({ length: SAMPLE_RATE }, (_, at) => {
    const seconds = at / SAMPLE_RATE;
    const syllable = Math.floor(seconds * SYLLABLES_PER_SECOND);
    const part = seconds * SYLLABLES_PER_SECOND - syllable;
    phase = (phase + (150 - 40 * seconds + 15 * Math.sin(Math.PI * part)) / SAMPLE_RATE) % 1;
    const pulse = (phase - 0.5) * Math.sin(Math.PI * part);
    return resonators.reduce((input, state, formant) => {
      const [from = 0, to = 0] = VOWELS.slice(syllable).map((vowel) => vowel[formant]);
      const tuning = 2 * DECAY * Math.cos((2 * Math.PI * (from + (to - from) * part)) / SAMPLE_RATE);
      const output = (1 - tuning + DECAY ** 2) * input + tuning * state.last - DECAY ** 2 * state.before;
      [state.before, state.last] = [state.last, output];
      return output;
    }, pulse);
  });
}

/** A second of 16-bit mono that a voice detector takes for speech, so that no speech synthesiser is needed. */
function secondOfSpeech(): Buffer {
  const samples = babble();
  const peak = Math.max(...samples.map(Math.abs));
  const pcm = Buffer.alloc(samples.length * 2);
  samples.forEach((sample, at) => pcm.writeInt16LE(Math.round((sample / peak) * 20_000), at * 2));
  return pcm;
}

const LONGEST_SECONDS = 3600;
// Triage looks at every second of the first minute, and then at fewer.
const MOST_SCREENS = 60;
const USUAL_NAME: Record<RecordingKind, string> = { audio: 'audio.flac', video: 'screen.mp4' };
const FILM = `-f rawvideo -pix_fmt gray -s ${SCREEN.width}x${SCREEN.height} -r 1 -i pipe:0 -pix_fmt yuv420p`;

async function encode(name: string, input: Buffer, args: string[]): Promise<Buffer> {
  // Several formats cannot be written to a pipe.
  const folder = await mkdtemp(join(tmpdir(), 'holdpoint-recording-'));
  const path = join(folder, `made${extname(name)}`);
  // With its index at the front, what is left of a cut file can still be played.
  const layout = /\.(m4a|mp4|mov)$/i.test(name) ? ['-movflags', '+faststart'] : [];
  try {
    const all = ['-v', 'error', ...args, ...layout, `file:${path}`];
    const { succeeded, log } = await wholeOutputOf('ffmpeg', all, { input });
    expectThat(succeeded, `ffmpeg cannot make "${name}". Try another extension. It said: ${log.trim()}`);
    return await readFile(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

// Scenarios repeat their recordings, and mutation repeats the scenarios.
const remembered = memo<Promise<Buffer>>(32);

function expectFormatOf(kind: RecordingKind, name: string): void {
  expectThat(
    // WebM is as common for sound alone.
    kindByExtension(name) === kind || /\.webm$/i.test(name),
    `"${name}" does not name a format of ${kind}. Use a name such as "${USUAL_NAME[kind]}".`,
  );
}

/** Encodes `raw` in the format of `name`'s extension. `content` describes it, as a cache key. */
function made(name: string, kind: RecordingKind, content: string, raw: () => Buffer): Promise<Buffer> {
  expectFormatOf(kind, name);
  const args = kind === 'audio' ? [...PCM_ARGUMENTS, '-i', 'pipe:0'] : FILM.split(' ');
  return remembered(content + extname(name), () => encode(name, raw(), args));
}

export function sound(name: string, of: 'speech' | 'silence', seconds: number): Promise<Buffer> {
  expectThat(
    seconds >= 1 && seconds <= LONGEST_SECONDS,
    'A step makes from 1 second to 1 hour of sound. For more, use a copy of a file of your own.',
  );
  return made(name, 'audio', `${seconds} s of ${of}`, () =>
    Buffer.alloc(seconds * BYTES_PER_SECOND, of === 'speech' ? secondOfSpeech() : 0),
  );
}

export function screens(name: string, count: number): Promise<Buffer> {
  expectThat(
    count >= 1 && count <= MOST_SCREENS,
    `A step makes from 1 to ${MOST_SCREENS} screens. For more, use a copy of a file of your own.`,
  );
  return made(name, 'video', `${count} screens`, () =>
    Buffer.concat(pages(count).map(({ pixels }) => pixels)),
  );
}

export function maskedWindow(name: string): Promise<Buffer> {
  return made(name, 'video', 'a masked window', () => new DrawnScreen().window().pixels);
}

/** A second of speech, under a picture that is black, as with a camera off, or all masked. */
export async function videoWithSpeech(name: string, picture: 'black' | 'masked'): Promise<Buffer> {
  expectFormatOf('video', name);
  const screen =
    picture === 'masked' ? new DrawnScreen().window().pixels : Buffer.alloc(SCREEN.width * SCREEN.height);
  // Only one input can be piped, so the sound is given in an argument.
  const voice = `data:audio/flac;base64,${(await sound('voice.flac', 'speech', 1)).toString('base64')}`;
  return remembered(`${picture} with speech${extname(name)}`, () =>
    encode(name, screen, ['-i', voice, ...FILM.split(' ')]),
  );
}

/** The same meaningless bytes every time. */
export function garbage(): Buffer {
  return createHash('shake256', { outputLength: 4096 }).update('garbage').digest();
}

export function cutShort(whole: Buffer): Buffer {
  return whole.subarray(0, Math.floor(whole.length * 0.6));
}
