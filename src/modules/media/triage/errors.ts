import { describeError } from '../../../core/errors.js';

/** A decoder or detector is missing or broken. This says nothing about any file. */
export class MediaToolError extends Error {
  override readonly name = 'MediaToolError';
  readonly code = 'media_tool_missing';
}

/** The decoder refused a file, crashed on it or ran out of time. */
export class UndecodableError extends Error {
  override readonly name = 'UndecodableError';
  readonly code = 'corrupt_input';
}

export function ffmpegFault(what: string): MediaToolError {
  return new MediaToolError(
    `${what}. Install a full build of ffmpeg, which includes ffprobe, and put it on the PATH: ` +
      '"apt-get install ffmpeg", "brew install ffmpeg" or "winget install ffmpeg".',
  );
}

export const VOICE_PACKAGES = ['onnxruntime-web@1.31.1', '@ricky0123/vad-web@0.0.31'];
export const MARKER_PACKAGES = ['@techstark/opencv-js@4.12.0-release.1'];

/** Loads optional packages once, on first need. A failure is not cached, so installing them needs no restart. */
export function lazyLoad<T>(
  job: string,
  packages: readonly string[],
  load: () => Promise<T>,
): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((cause: unknown) => {
      loading = undefined;
      throw new MediaToolError(
        `${job} could not be loaded (${describeError(cause)}). ` +
          `Install it beside Holdpoint: npm install ${packages.join(' ')}`,
        { cause },
      );
    }));
}
