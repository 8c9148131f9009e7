import { pngOf } from './encode.js';
import { type Frame, sampledFrames } from './frames.js';
import { windowMask } from './mask.js';
import { differsIn, type Picture, repeats } from './picture.js';
import { probe } from './probe.js';

export interface QualifyingFrame {
  /** Counts the frames that qualify, from 0. */
  readonly index: number;
  readonly seconds: number;
  readonly png: Uint8Array;
}

/** Gives each successive frame as a model may see it, or nothing if it does not qualify. */
export function frameFilter(): (frame: Frame) => Promise<Picture | undefined> {
  const mask = windowMask();
  let examined: Picture | undefined;
  let kept: Picture | undefined;
  return async ({ picture }) => {
    // Looking for markers is the slow part, and a screen is still for most of the time.
    if (examined && !differsIn(1, picture, examined)) return undefined;
    examined = picture;
    const visible = await mask(picture);
    if (!visible || (kept && repeats(visible, kept))) return undefined;
    return (kept = visible);
  };
}

/** The frames that triage counts, with any self-masked window blacked out. */
export async function* qualifyingFrames(file: string): AsyncGenerator<QualifyingFrame> {
  const qualify = frameFilter();
  let index = 0;
  for await (const frame of sampledFrames(await probe(file))) {
    const visible = await qualify(frame);
    if (visible) yield { index: index++, seconds: frame.seconds, png: await pngOf(visible) };
  }
}
