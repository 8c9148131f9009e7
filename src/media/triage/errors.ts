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
