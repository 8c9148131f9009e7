import type { Writable } from 'node:stream';
import { printable } from '../text/printable.js';

const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = '\r\u001b[K';

export interface ProgressLine {
  show(text: string): void;
  clear(): void;
}

/** One line that is redrawn in place on a terminal. Anywhere else it writes nothing. */
export function progressLine(stream: Writable & { isTTY?: boolean; columns?: number }): ProgressLine {
  let [latest, drawn] = ['', ''];
  let timer: NodeJS.Timeout | undefined;
  function draw(): void {
    timer = undefined;
    if (latest === drawn) return;
    drawn = latest;
    stream.write(
      CLEAR_LINE +
        printable(latest)
          .replaceAll('\n', ' ')
          .slice(0, (stream.columns || 80) - 1),
    );
    timer = setTimeout(draw, REDRAW_MILLISECONDS).unref();
  }
  return {
    show(text) {
      latest = text;
      if (stream.isTTY && !timer) draw();
    },
    clear() {
      if (drawn) stream.write(CLEAR_LINE);
      [latest, drawn] = ['', ''];
    },
  };
}
