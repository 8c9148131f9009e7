import { describeError } from '../../core/errors.js';
import { MediaToolError } from './errors.js';

export const VOICE_PACKAGES = ['onnxruntime-web@1.31.1', '@ricky0123/vad-web@0.0.31'];
export const MARKER_PACKAGES = ['@techstark/opencv-js@4.12.0-release.1'];

/** Loads optional packages once, on first need. A failure is not kept, so installing them mends it. */
export function onFirstNeed<T>(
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
