export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Three bytes for each pixel, row by row. */
  readonly rgb: Buffer;
}

const BLOCK = 8;
// The mean difference, of 255, above which a block has changed. Compression noise stays below it.
const NOISE = 12;
// A cursor changes a few blocks and a line of text about a hundred.
const FEWEST_BLOCKS = 20;
const SHARE_OF_A_TINY_PICTURE = 0.05;

function blockChanged({ rgb, width, height }: Picture, other: Buffer, left: number, top: number): boolean {
  const [rowBytes, rows] = [Math.min(BLOCK, width - left) * 3, Math.min(BLOCK, height - top)];
  let difference = 0;
  for (let row = top; row < top + rows; row++) {
    const start = (row * width + left) * 3;
    for (let at = start; at < start + rowBytes; at++)
      difference += Math.abs((rgb[at] ?? 0) - (other[at] ?? 0));
  }
  return difference > NOISE * rowBytes * rows;
}

/** Whether at least `blocks` of the 8×8 blocks differ. Both pictures have the same size. */
export function differsIn(blocks: number, picture: Picture, other: Picture): boolean {
  if (picture.rgb.equals(other.rgb)) return false;
  let changed = 0;
  for (let top = 0; top < picture.height; top += BLOCK) {
    for (let left = 0; left < picture.width; left += BLOCK) {
      if (blockChanged(picture, other.rgb, left, top) && ++changed >= blocks) return true;
    }
  }
  return false;
}

export function repeats(picture: Picture, kept: Picture): boolean {
  const blocks = (picture.width * picture.height) / BLOCK ** 2;
  return !differsIn(Math.min(FEWEST_BLOCKS, blocks * SHARE_OF_A_TINY_PICTURE), picture, kept);
}
