import type { WriteStream } from 'node:tty';
import { printable } from '../text/printable.js';
import type { Cli } from './cli.js';

const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = '\r\u001b[K';

export interface ProgressLine {
  readonly show: (text: string) => void;
  readonly clear: () => void;
}

/** One line that is redrawn in place on a terminal, until the command ends. Anywhere else it writes nothing. */
export function progressLine({ stderr, atEnd }: Cli): ProgressLine {
  const stream = stderr as WriteStream;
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
  function show(text: string): void {
    latest = text;
    if (stream.isTTY && !timer) draw();
  }
  function clear(): void {
    if (drawn) stream.write(CLEAR_LINE);
    [latest, drawn] = ['', ''];
  }
  atEnd(clear);
  return { show, clear };
}
