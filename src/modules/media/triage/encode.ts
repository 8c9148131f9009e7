import { ffmpegFault } from './errors.js';
import type { Picture } from './picture.js';
import { wholeOutputOf } from './program.js';
import { PCM_ARGUMENTS } from './samples.js';

// The low 32 bits of the sample count in flac's STREAMINFO block.
const SAMPLE_COUNT_OFFSET = 22;
// Models shrink anything larger, and providers limit the size of an image.
const FIT = "scale='min(iw,2048)':'min(ih,2048)':force_original_aspect_ratio=decrease";

async function encode(input: Buffer, from: string[], to: string[]): Promise<Buffer> {
  const exact = ['-fflags', '+bitexact', '-flags', '+bitexact'];
  const args = ['-v', 'error', ...from, '-i', 'pipe:0', ...exact, ...to, 'pipe:1'];
  const { succeeded, output, log } = await wholeOutputOf('ffmpeg', args, { input });
  if (!succeeded) throw ffmpegFault(`ffmpeg cannot encode (${log.split('\n', 1).join()})`);
  return output;
}

export async function flacOf(pcm: Buffer): Promise<Uint8Array> {
  const flac = await encode(pcm, PCM_ARGUMENTS, ['-f', 'flac']);
  // On a pipe ffmpeg cannot go back to write the length, and a transcription is priced by it.
  flac.writeUInt32BE(pcm.length >> 1, SAMPLE_COUNT_OFFSET);
  return flac;
}

export function pngOf({ rgb, width, height }: Picture): Promise<Uint8Array> {
  const from = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`];
  return encode(rgb, from, ['-vf', FIT, '-c:v', 'png', '-f', 'image2pipe']);
}
