import type { Writable } from 'node:stream';
import { type Logger, pino } from 'pino';

/** Logs as JSON Lines. */
export function loggerOn(stream: Writable = process.stderr): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}
