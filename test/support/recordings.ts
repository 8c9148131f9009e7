// Recordings made with ffmpeg and espeak-ng. Each is made once in a process: copy one before changing it.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { type Box, pages, SCREEN, type DrawnScreen } from '../../src/testing/media/recordings.js';
import { scratchFolder } from './scratch.js';

const PACKAGES = ['onnxruntime-web', '@ricky0123/vad-web', '@techstark/opencv-js'];
const made = new Map<string, string>();
let folder: string | undefined;
let skipReason: string | false | undefined;

function lacksPackage(name: string): boolean {
  try {
    return !createRequire(import.meta.url).resolve(name);
  } catch {
    return true;
  }
}

/** What to install before the media tests can run, or false when nothing is missing. */
export function mediaSkipReason(): string | false {
  if (skipReason !== undefined) return skipReason;
  const programs = ['ffmpeg', 'ffprobe', 'espeak-ng'].filter((name) => spawnSync(name, ['-h']).error);
  if (programs.length > 0) skipReason = 'install ffmpeg and espeak-ng (apt-get install ffmpeg espeak-ng)';
  else skipReason = PACKAGES.some(lacksPackage) && 'install the media packages (npm ci --include=dev)';
  return skipReason;
}

function cached(recipe: unknown[], extension: string, make: (path: string) => void): string {
  const key = JSON.stringify([...recipe, extension]);
  if (!made.has(key)) {
    const name = createHash('sha256').update(key).digest('hex').slice(0, 12);
    const path = join((folder ??= scratchFolder()), `${name}.${extension.replace(/^\./, '')}`);
    make(path);
    made.set(key, path);
  }
  return made.get(key);
}

export function ffmpeg(args: string[], input?: Uint8Array): Buffer {
  return execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { input, maxBuffer: 1 << 28 });
}

/** What ffmpeg writes when given `args`. */
export function recording(extension: string, ...args: string[]): string {
  return cached(['recording', args], extension, (path) => ffmpeg([...args, path]));
}

/** The arguments for an input that ffmpeg makes up, such as a tone. */
export const generated = (source: string): string[] => ['-f', 'lavfi', '-i', source];

/** Written to a pipe, as a live recorder does, so that its header gives no length. */
export function live(source: string, format: string): string {
  return cached(['live', source], format, (path) =>
    writeFileSync(path, ffmpeg(['-i', source, '-f', format, 'pipe:1'])),
  );
}

export function speech(text: string, extension = 'flac'): string {
  const wav = cached(['espeak', text], 'wav', (path) =>
    execFileSync('espeak-ng', ['-v', 'en-us', '-w', path, '--stdin'], { input: text }),
  );
  // With its index at the front, what is left of a cut m4a can still be played.
  const layout = extension === 'm4a' ? ['-movflags', '+faststart'] : [];
  return recording(extension, '-i', wav, '-ar', '16000', ...layout);
}

/** One word, as espeak-ng says it at `rate` words a minute. Its usual rate is 175. */
export function word(text: string, rate: number): string {
  return cached(['word', text, rate], 'wav', (path) =>
    execFileSync('espeak-ng', ['-s', String(rate), '-w', path, text]),
  );
}

/** A mono recording in one of `count` channels, counted from 1. The others are silent. */
export function inChannel(source: string, channel: number, count: number, layout?: string): string {
  return cached(['channel', source, channel, count, layout], 'wav', (path) => {
    const raw = ['-f', 's16le', '-ar', '16000'];
    const mono = ffmpeg(['-i', source, ...raw, 'pipe:1']);
    const all = Buffer.alloc(mono.length * count);
    for (let at = 0; at < mono.length; at += 2) mono.copy(all, at * count + (channel - 1) * 2, at, at + 2);
    ffmpeg(
      [...raw, ...(layout ? ['-channel_layout', layout] : ['-ac', String(count)]), '-i', 'pipe:0', path],
      all,
    );
  });
}

/** Recordings as the tracks of one file. */
export function asTracks(...paths: string[]): string {
  const [inputs, maps] = [paths.flatMap((path) => ['-i', path]), paths.flatMap((_, at) => ['-map', `${at}`])];
  return recording('mka', ...inputs, ...maps, '-c', 'copy');
}

export function silence(seconds: number): string {
  return recording('flac', '-f', 'lavfi', '-i', 'anullsrc=r=16000:cl=mono', '-t', String(seconds));
}

/** Recordings one after another. */
export function joined(...paths: string[]): string {
  const inputs = paths.flatMap((path) => ['-i', path]);
  return recording('flac', ...inputs, '-filter_complex', `concat=n=${paths.length}:v=0:a=1`);
}

export function cutShort(source: string): string {
  return cached(['cut', source], extname(source), (path) => {
    const whole = readFileSync(source);
    writeFileSync(path, whole.subarray(0, Math.floor(whole.length * 0.6)));
  });
}

export const PART_OF_THE_SCREEN: Box = [320, 200, 300, 260];

export function filmed(
  screens: DrawnScreen[],
  { rate = 1, extension = 'mp4', filter = 'null' } = {},
): string {
  const pixels = Buffer.concat(screens.map((screen) => screen.pixels));
  const digest = createHash('sha256').update(pixels).digest('hex');
  const input = `-f rawvideo -pix_fmt gray -s ${SCREEN.width}x${SCREEN.height} -r ${rate} -i pipe:0`;
  return cached(['film', digest, rate, filter], extension, (path) =>
    ffmpeg([...input.split(' '), '-vf', filter, '-pix_fmt', 'yuv420p', path], pixels),
  );
}

/** An mp4 of `frames` different screens, a second apart. All of them qualify, unless it is `covered`. */
export function screenRecording({
  frames = 3,
  masked,
}: { frames?: number; masked?: 'covered' | 'partly' } = {}): string {
  const box = masked === 'partly' ? PART_OF_THE_SCREEN : undefined;
  return filmed(pages(frames).map((screen) => (masked ? screen.window(box) : screen)));
}

/** Reads the pixels of a picture of the screen, from 0 for black to 255 for white. */
export function shadesOf(png: Uint8Array): (x: number, y: number) => number {
  const pixels = ffmpeg('-f png_pipe -i pipe:0 -f rawvideo -pix_fmt gray pipe:1'.split(' '), png);
  return (x, y) => pixels[y * SCREEN.width + x];
}
