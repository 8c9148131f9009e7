import { markerCorners } from './markers.js';
import { areaOf, blackedOut, outlineAround, type Point } from './outline.js';
import type { Picture } from './picture.js';

const MOST_COVERED = 0.8;
// Compression moves a detected corner by a pixel or two. The margin keeps the window covered all the same.
const JITTER_PIXELS = 3;
const MARGIN_PIXELS = JITTER_PIXELS + 1;

function allNear(points: readonly Point[], others: readonly Point[]): boolean {
  return points.every((a) => others.some((b) => Math.hypot(a.x - b.x, a.y - b.y) <= JITTER_PIXELS));
}

/** Gives what a model may see of each successive frame: nothing, if a masked window covers most of it. */
export function windowMask(): (picture: Picture) => Promise<Picture | undefined> {
  let steady: readonly Point[] = [];
  return async (picture) => {
    const corners = await markerCorners(picture);
    if (!corners) return picture;
    if (areaOf(outlineAround(corners)) > MOST_COVERED * picture.width * picture.height) return undefined;
    // A black edge that trembled would count as a change in every frame.
    if (!allNear(corners, steady) || !allNear(steady, corners)) steady = corners;
    return blackedOut(picture, outlineAround(steady, MARGIN_PIXELS));
  };
}
