import { constants, open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { ffmpegFault, UndecodableError } from './errors.js';
import { wholeOutputOf } from './program.js';

// Containers that hold their own data. A playlist would make ffmpeg read the files that it names.
const FORMATS = 'aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpegts,ogg,w64,wav';

/** The prefix keeps a name from being read as an option or a protocol. */
export function inputArguments(file: string): string[] {
  return ['-protocol_whitelist', 'file', '-format_whitelist', FORMATS, '-i', `file:${resolve(file)}`];
}

/**
 * ffmpeg fails alike on a bad file and on one that it cannot open, and only the first means that the file is
 * corrupt.
 */
export async function assertReadable(file: string): Promise<void> {
  // Opening a named pipe would otherwise wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (stats.isFile()) return;
    const code = stats.isDirectory() ? 'EISDIR' : 'EINVAL';
    throw Object.assign(new Error(`${code}: not a regular file, open '${file}'`), {
      code,
      syscall: 'open',
      path: file,
    });
  } finally {
    await handle.close();
  }
}

interface Stream {
  readonly index: number;
  readonly codec_type?: string;
  readonly channels?: number;
  readonly width?: number;
  readonly height?: number;
  readonly disposition?: { readonly attached_pic?: number };
  readonly side_data_list?: readonly { readonly rotation?: number }[];
}

interface Report {
  readonly streams?: readonly Stream[];
  readonly packets?: readonly { readonly pts_time?: string; readonly dts_time?: string }[];
  readonly format?: {
    readonly format_name?: string;
    readonly duration?: string;
    readonly probe_score?: number;
  };
}

export interface VideoStream {
  readonly index: number;
  /** As shown, after any rotation. */
  readonly width: number;
  readonly height: number;
}

export interface AudioTrack {
  readonly index: number;
  /** 0 when the track is of a kind that ffmpeg cannot read. */
  readonly channels: number;
}

export interface Recording {
  readonly file: string;
  readonly format: string;
  readonly seconds: number | undefined;
  /** False when `seconds` is ffmpeg's estimate from the size of the file. */
  readonly lengthDeclared: boolean;
  /** Nothing but the extension suggested the format. */
  readonly guessed: boolean;
  readonly tracks: readonly AudioTrack[];
  readonly video: VideoStream | undefined;
  /** An ffmpeg filter that its sound passes through before it is heard. */
  readonly soundFilter?: string;
}

const ENTRIES =
  'format=format_name,duration,probe_score:stream=index,codec_type,channels,width,height:' +
  'stream_disposition=attached_pic:stream_side_data=rotation';

async function report(file: string, args: string[]): Promise<Report & { log: string }> {
  const all = ['-v', 'warning', '-of', 'json', ...args, ...inputArguments(file)];
  const { succeeded, output, log } = await wholeOutputOf('ffprobe', all);
  if (!succeeded) throw new UndecodableError(`${file} is not a recording that can be decoded.`);
  try {
    return { ...(JSON.parse(output.toString()) as Report), log };
  } catch {
    throw ffmpegFault('ffprobe did not answer in JSON');
  }
}

function shown({ index, width = 0, height = 0, side_data_list = [] }: Stream): VideoStream {
  const onItsSide = side_data_list.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
  return onItsSide ? { index, width: height, height: width } : { index, width, height };
}

export async function probe(file: string): Promise<Recording> {
  await assertReadable(file);
  const { streams = [], format = {}, log } = await report(file, ['-show_entries', ENTRIES]);
  const video = streams.find(
    ({ codec_type, width, height, disposition }) =>
      codec_type === 'video' && width && height && !disposition?.attached_pic,
  );
  return {
    file,
    format: format.format_name ?? '',
    seconds: Number(format.duration) || undefined,
    lengthDeclared: !log.includes('Estimating duration from bitrate'),
    guessed: (format.probe_score ?? 0) <= 1,
    tracks: streams
      .filter(({ codec_type }) => codec_type === 'audio')
      .map(({ index, channels = 0 }) => ({ index, channels })),
    video: video && shown(video),
  };
}

/** When each of the first `count` frames is shown, in seconds from the first. */
export async function firstFrameTimes(
  file: string,
  { index }: VideoStream,
  count: number,
): Promise<number[]> {
  const args = `-select_streams ${index} -read_intervals %+#${count} -show_entries packet=pts_time,dts_time`;
  const { packets = [] } = await report(file, args.split(' '));
  const times = packets.map(({ pts_time, dts_time }) => Number(pts_time ?? dts_time) || 0);
  const start = Math.min(...times);
  return times.map((time) => Math.round((time - start) * 1000) / 1000).sort((a, b) => a - b);
}
