import { lazyLoad, MARKER_PACKAGES } from './errors.js';
import { loadOpenCv, type Owned } from './opencv.js';
import type { Picture } from './picture.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The corners of a convex polygon, in order. */
export type MaskOutline = readonly Point[];

function turn(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function halfHull(sorted: readonly Point[]): Point[] {
  const hull: Point[] = [];
  for (const point of sorted) {
    for (let a, b; (a = hull.at(-2)) && (b = hull.at(-1)) && turn(a, b, point) <= 0;) hull.pop();
    hull.push(point);
  }
  return hull.slice(0, -1);
}

/** The convex hull of `points`, at least `margin` away from each. */
export function outlineAround(points: readonly Point[], margin = 0): MaskOutline {
  const offsets = [-margin, margin];
  const sorted = points
    .flatMap(({ x, y }) => offsets.flatMap((dx) => offsets.map((dy) => ({ x: x + dx, y: y + dy }))))
    .sort((a, b) => a.x - b.x || a.y - b.y);
  return [...halfHull(sorted), ...halfHull(sorted.toReversed())];
}

function edgesOf(outline: MaskOutline): (readonly [Point, Point])[] {
  return outline.map((point, index) => [outline.at(index - 1) ?? point, point]);
}

export function areaOf(outline: MaskOutline): number {
  return Math.abs(edgesOf(outline).reduce((sum, [a, b]) => sum + a.x * b.y - b.x * a.y, 0)) / 2;
}

/** A copy of the picture that is black inside the outline. */
export function blackedOut(picture: Picture, outline: MaskOutline): Picture {
  const { width, height } = picture;
  const rgb = Buffer.from(picture.rgb);
  const edges = edgesOf(outline).filter(([a, b]) => a.y !== b.y);
  for (let y = 0; y < height; y++) {
    const crossings = edges
      .filter(([a, b]) => (y - a.y) * (y - b.y) <= 0)
      .map(([a, b]) => a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y));
    const left = Math.max(0, Math.floor(Math.min(...crossings)));
    const right = Math.min(width, Math.ceil(Math.max(...crossings)) + 1);
    if (left < right) rgb.fill(0, (y * width + left) * 3, (y * width + right) * 3);
  }
  return { width, height, rgb };
}

const CORNER_IDS = [6, 7, 4, 2];
// A marker that touches the edge of the screen is found only with something light around it.
const BORDER = 8;
const SMALLEST_MARKER_PIXELS = 12;

const openCv = lazyLoad('The detector of masked windows', MARKER_PACKAGES, loadOpenCv);

/** The corners of a self-masked window's markers, and whether all four markers are there. */
async function findMarkers({ rgb, width, height }: Picture): Promise<{ corners: Point[]; isWhole: boolean }> {
  const { cv } = await openCv();
  const owned: Owned[] = [];
  function own<T extends Owned>(value: T): T {
    owned.push(value);
    return value;
  }
  try {
    const colour = own(new cv.Mat(height, width, cv.CV_8UC3));
    const [grey, framed, ids] = [own(new cv.Mat()), own(new cv.Mat()), own(new cv.Mat())];
    colour.data.set(rgb);
    cv.cvtColor(colour, grey, cv.COLOR_RGB2GRAY);
    cv.copyMakeBorder(grey, framed, BORDER, BORDER, BORDER, BORDER, cv.BORDER_CONSTANT, [255, 0, 0, 0]);

    const parameters = own(new cv.aruco_DetectorParameters());
    // The default is a share of the picture, which misses small markers on a large screen.
    parameters.minMarkerPerimeterRate = Math.min(
      parameters.minMarkerPerimeterRate,
      (4 * SMALLEST_MARKER_PIXELS) / Math.max(width, height),
    );
    const dictionary = own(cv.getPredefinedDictionary(cv.DICT_4X4_50));
    const refinement = own(new cv.aruco_RefineParameters(10, 3, true));
    const corners = own(new cv.MatVector());
    own(new cv.aruco_ArucoDetector(dictionary, parameters, refinement)).detectMarkers(framed, corners, ids);

    const found = [...ids.data32S];
    const points = found.flatMap((id, index) => {
      if (!CORNER_IDS.includes(id)) return [];
      const values = own(corners.get(index)).data32F.map((value) => value - BORDER);
      return [0, 2, 4, 6].map((at) => ({ x: values[at] ?? 0, y: values[at + 1] ?? 0 }));
    });
    return { corners: points, isWhole: CORNER_IDS.every((id) => found.includes(id)) };
  } finally {
    for (const value of owned) value.delete();
  }
}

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
    const { corners, isWhole } = await findMarkers(picture);
    if (corners.length === 0) return picture;
    // With a marker hidden, nothing says where the window ends.
    if (!isWhole) return undefined;
    if (areaOf(outlineAround(corners)) > MOST_COVERED * picture.width * picture.height) return undefined;
    // The mask ignores jitter, or its edge would count as a change in every frame.
    if (!allNear(corners, steady) || !allNear(steady, corners)) steady = corners;
    return blackedOut(picture, outlineAround(steady, MARGIN_PIXELS));
  };
}
