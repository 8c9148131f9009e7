import { UndecodableError } from './errors.js';
import type { Picture } from './picture.js';
import { firstFrameTimes, inputArguments, type Recording } from './probe.js';
import { fixedSizeChunks, outputOf, type ProgramOptions, versionOf } from './program.js';

const SHORT_CLIP_FRAMES = 30;
const [OPENING_SECONDS, LATER_GAP_SECONDS] = [60, 5];
const LONGEST_SIDE = 3840;
// Rounding up gives what was on screen at each second, even from a recorder that writes only changes.
const SAMPLING = [
  'setpts=PTS-STARTPTS',
  'fps=1:round=up:eof_action=pass',
  `select='lt(n,${OPENING_SECONDS})+not(mod(n,${LATER_GAP_SECONDS}))'`,
];

export interface Frame {
  readonly seconds: number;
  readonly picture: Picture;
}

function secondsOfSample(index: number): number {
  return index + Math.max(0, index - OPENING_SECONDS) * (LATER_GAP_SECONDS - 1);
}

let version: string | undefined;

/** Left alone, ffmpeg repeats frames to fill a constant rate. The option was renamed in 5.1. */
async function passthrough(): Promise<string[]> {
  version ??= await versionOf('ffmpeg');
  const old = /^ffmpeg version n?([34]\.|5\.0)/.test(version);
  return [old ? '-vsync' : '-fps_mode', 'passthrough'];
}

/** Every frame of a short clip. Of anything longer, one a second at first and then one in five seconds. */
export async function* sampledFrames(
  { file, video }: Recording,
  options?: ProgramOptions,
): AsyncGenerator<Frame> {
  if (!video) throw new UndecodableError(`${file} holds no video that can be decoded.`);
  const times = await firstFrameTimes(file, video, SHORT_CLIP_FRAMES + 1);
  const short = times.length <= SHORT_CLIP_FRAMES;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.width, video.height));
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  const [width, height] = [scaled(video.width), scaled(video.height)];
  const filters = [...(short ? [] : SAMPLING), `scale=${width}:${height}`].join(',');
  const args = [
    // A screen that changes its size would otherwise restart the filters, and their clock.
    ...['-nostdin', '-v', 'error', '-reinit_filter', '0', ...inputArguments(file)],
    ...['-map', `0:${video.index}`, '-vf', filters, ...(await passthrough())],
    ...['-f', 'rawvideo', '-pix_fmt', 'rgb24', 'pipe:1'],
  ];
  const bytes = width * height * 3;
  let index = 0;
  for await (const rgb of fixedSizeChunks(outputOf('ffmpeg', args, options), bytes)) {
    const seconds = short ? (times[index] ?? times.at(-1) ?? 0) : secondsOfSample(index);
    index++;
    if (rgb.length === bytes) yield { seconds, picture: { width, height, rgb } };
  }
}
