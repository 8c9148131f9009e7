import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describeError } from '../../../core/errors.js';
import { ffmpegFault, UndecodableError } from './errors.js';

type Program = 'ffmpeg' | 'ffprobe';

/** Only time spent waiting for the program counts, so a slow reader cannot make a file time out. */
const LIMITS = { silentSeconds: 300, totalSeconds: 4 * 3600 };
const KEPT_LOG_CHARACTERS = 16_384;
const STOP_SIGNALS = new Set(['SIGINT', 'SIGTERM', 'SIGHUP']);
const STATUS_AFTER_STOP_SIGNAL = 255;
const LACKS_A_PART =
  /^(\[[^\]]*\] )*(Unrecognized option|Unknown encoder|No such filter|Decoder \(codec (?!none)\w+\) not found|Decoding requested, but no decoder found for: (?!none)).*/m;

export interface ProgramExit {
  readonly succeeded: boolean;
  /** The start of what the program wrote to standard error. */
  readonly log: string;
}

export interface ProgramOptions {
  readonly input?: Uint8Array;
  readonly limits?: typeof LIMITS;
  /** Called if the output is read to its end. */
  readonly onEnd?: (exit: ProgramExit) => void;
}

export async function versionOf(program: Program): Promise<string> {
  const options = { timeout: 60_000, killSignal: 'SIGKILL', windowsHide: true } as const;
  const { stdout } = await promisify(execFile)(program, ['-version'], options).catch((error: unknown) => {
    const absent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw ffmpegFault(`${program} ${absent ? 'was not found' : `does not run (${describeError(error)})`}`);
  });
  return stdout;
}

/** A program's output, produced no faster than it is read. Leaving early ends the program. */
export async function* outputOf(
  program: Program,
  args: readonly string[],
  { input, limits = LIMITS, onEnd }: ProgramOptions = {},
): AsyncGenerator<Buffer> {
  const child = spawn(program, args, { windowsHide: true });
  const closed = new Promise((resolve) => child.on('close', resolve).on('error', resolve));
  await once(child, 'spawn').catch(async (error: unknown) => {
    await versionOf(program);
    throw error;
  });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (log.length < KEPT_LOG_CHARACTERS) log += text;
  });
  // Damage shows in the log, so output whose log is lost cannot be trusted.
  child.stderr.on('error', (error) => child.stdout.destroy(error));
  // A program that stops reading its input says why by its exit status.
  child.stdin.on('error', () => undefined).end(input);

  function stop(): void {
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.stderr.destroy();
  }
  let [leftMilliseconds, late] = [limits.totalSeconds * 1000, false];
  async function inTime<T>(waiting: Promise<T>): Promise<T | undefined> {
    const start = performance.now();
    const timer = setTimeout(
      () => {
        late = true;
        stop();
      },
      Math.max(1, Math.min(leftMilliseconds, limits.silentSeconds * 1000)),
    );
    try {
      return await waiting;
    } catch (error) {
      if (late) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      leftMilliseconds -= performance.now() - start;
    }
  }

  try {
    const chunks: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]();
    for (let next; (next = await inTime(chunks.next())) && !next.done;) yield next.value;
    await inTime(closed);
  } finally {
    stop();
    await closed;
  }

  const { exitCode, signalCode } = child;
  if (exitCode !== 0) {
    // Throws if the program itself is broken, so that the file is not marked corrupt for that.
    await versionOf(program);
    const lacking = LACKS_A_PART.exec(log);
    if (lacking) throw ffmpegFault(`This ${program} lacks a part that is needed (${lacking[0].trim()})`);
    // For example by the kernel, when memory runs out.
    const killedByAnother = signalCode === 'SIGKILL' && !late;
    if (exitCode === STATUS_AFTER_STOP_SIGNAL || STOP_SIGNALS.has(signalCode ?? '') || killedByAnother) {
      throw new Error(`${program} was told to stop before it had finished.`);
    }
  }
  if (late) throw new UndecodableError(`${program} ran out of time.`);
  if (signalCode) throw new UndecodableError(`${program} crashed with ${signalCode}.`);
  onEnd?.({ succeeded: exitCode === 0, log });
}

/** For output that is known to be small. */
export async function wholeOutputOf(
  program: Program,
  args: readonly string[],
  options: ProgramOptions = {},
): Promise<ProgramExit & { output: Buffer }> {
  let exit: ProgramExit = { succeeded: false, log: '' };
  const output = await buffer(outputOf(program, args, { ...options, onEnd: (end) => (exit = end) }));
  return { ...exit, output };
}

/** Regroups a stream into new buffers of `size` bytes. Only the last can be shorter. */
export async function* fixedSizeChunks(chunks: AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer> {
  let [record, filled] = [Buffer.allocUnsafe(size), 0];
  for await (const chunk of chunks) {
    for (let taken = 0; taken < chunk.length;) {
      const copied = chunk.copy(record, filled, taken);
      taken += copied;
      filled += copied;
      if (filled < size) continue;
      yield record;
      [record, filled] = [Buffer.allocUnsafe(size), 0];
    }
  }
  if (filled > 0) yield record.subarray(0, filled);
}
