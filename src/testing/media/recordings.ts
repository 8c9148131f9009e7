import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { kindByExtension, type RecordingKind } from '../../media/triage/index.js';
import { wholeOutputOf } from '../../media/triage/program.js';
import { BYTES_PER_SECOND, PCM_ARGUMENTS } from '../../media/triage/samples.js';
import { memo } from '../../policy/memo.js';
import { expectThat } from '../expect.js';
import { pages, SCREEN, DrawnScreen } from './screen.js';
import { secondOfSpeech } from './sound.js';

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

/** Encodes `raw` in the format of `name`'s extension. `content` describes it, as a cache key. */
function made(name: string, kind: RecordingKind, content: string, raw: () => Buffer): Promise<Buffer> {
  expectThat(
    // WebM is as common for sound alone.
    kindByExtension(name) === kind || /\.webm$/i.test(name),
    `"${name}" does not name a format of ${kind}. Use a name such as "${USUAL_NAME[kind]}".`,
  );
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

/** The same meaningless bytes every time. */
export function garbage(): Buffer {
  return createHash('shake256', { outputLength: 4096 }).update('garbage').digest();
}

export function cutShort(whole: Buffer): Buffer {
  return whole.subarray(0, Math.floor(whole.length * 0.6));
}
