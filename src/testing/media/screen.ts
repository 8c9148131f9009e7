export const SCREEN = { width: 640, height: 480 };
export type Box = readonly [left: number, top: number, width: number, height: number];

// The sixteen cells of markers 6, 7, 4 and 2 of DICT_4X4_50, row by row. A set bit is white.
const MARKERS = [0x9e2e, 0xc4f2, 0x549e, 0x332d];
const CELL = 6;

/** A light grey screen, a byte for each pixel. */
export class DrawnScreen {
  readonly pixels = Buffer.alloc(SCREEN.width * SCREEN.height, 230);

  fill([left, top, width, height]: Box, shade: number): this {
    for (let y = top; y < top + height; y++)
      this.pixels.fill(shade, y * SCREEN.width + left, y * SCREEN.width + left + width);
    return this;
  }

  /** Strokes like lines of text. Each `page` looks different from the one before. */
  text(lines: number, page = 0, [left, top] = [16, 16]): this {
    for (let line = 0; line < lines; line++)
      for (let letter = 0; letter < 22; letter++)
        this.fill([left + letter * 12 + (page % 2) * 5, top + line * 16, 4, 10], 20);
    return this;
  }

  /** A window with markers in its corners: top left, top right, bottom left, bottom right. */
  window(box: Box = [0, 0, SCREEN.width, SCREEN.height], markers = 4): this {
    const [left, top, width, height] = box;
    this.fill(box, 255);
    for (const [corner, bits] of MARKERS.slice(0, markers).entries()) {
      const x = corner % 2 ? left + width - 8 * CELL : left + 2 * CELL;
      const y = corner > 1 ? top + height - 8 * CELL : top + 2 * CELL;
      this.fill([x, y, 6 * CELL, 6 * CELL], 0);
      for (let cell = 0; cell < 16; cell++)
        if (bits & (0x8000 >> cell))
          this.fill([x + CELL * (1 + (cell % 4)), y + CELL * (1 + (cell >> 2)), CELL, CELL], 255);
    }
    return this;
  }
}

/** Screens that each differ from the one before. */
export function pages(count: number): DrawnScreen[] {
  return Array.from({ length: count }, (_, page) => new DrawnScreen().text(4 + (page % 20), page));
}
