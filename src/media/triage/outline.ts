import type { Picture } from './picture.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The corners of a convex polygon, in order. */
export type Outline = readonly Point[];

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
export function outlineAround(points: readonly Point[], margin = 0): Outline {
  const offsets = [-margin, margin];
  const sorted = points
    .flatMap(({ x, y }) => offsets.flatMap((dx) => offsets.map((dy) => ({ x: x + dx, y: y + dy }))))
    .sort((a, b) => a.x - b.x || a.y - b.y);
  return [...halfHull(sorted), ...halfHull(sorted.toReversed())];
}

function edgesOf(outline: Outline): (readonly [Point, Point])[] {
  return outline.map((point, index) => [outline.at(index - 1) ?? point, point]);
}

export function areaOf(outline: Outline): number {
  return Math.abs(edgesOf(outline).reduce((sum, [a, b]) => sum + a.x * b.y - b.x * a.y, 0)) / 2;
}

/** A copy of the picture that is black inside the outline. */
export function blackedOut(picture: Picture, outline: Outline): Picture {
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
