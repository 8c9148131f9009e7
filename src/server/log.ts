import type { Writable } from 'node:stream';
import { type Logger, pino } from 'pino';
import { isoTime } from '../engine/iso-time.js';

/** JSON Lines. Those of one turn of the event loop are written together, since each write is a system call. */
export function loggerOn(stream: Writable = process.stderr): Logger {
  let lines = '';
  function flush(): void {
    stream.write(lines);
    lines = '';
  }
  function write(line: string): void {
    if (lines === '') setImmediate(flush);
    lines += line;
  }
  return pino(
    {
      base: null,
      timestamp: () => `,"time":"${isoTime(Date.now())}"`,
      formatters: { level: (level) => ({ level }) },
    },
    { write },
  );
}
