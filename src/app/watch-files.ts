// A policy that is cut at the end of a line may be valid and have lost its rules, so a file is read only once it
// has stood still.
import { type Stats, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MILLISECONDS = 250;
/** For a process that reads a file unasked, and so may meet any writer at work. */
export const STILL_MILLISECONDS = 1000;
/** For a command that someone runs after saving a file. */
export const SAVED_MILLISECONDS = 250;

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    // Whoever reads the file says what is wrong with it.
    return undefined;
  }
}

function versionOf(files: readonly string[]): string {
  return files
    .map(statOf)
    .map((each) => each && [each.ino, each.size, each.mtimeMs, each.ctimeMs].join())
    .join(';');
}

/** Waits until none of the files was written in the last `milliseconds`, and says whether it had to. */
export async function untilStill(files: readonly string[], milliseconds: number): Promise<boolean> {
  for (let waited = false; ; waited = true) {
    const ages = files.map(statOf).flatMap((each) => (each?.isFile() ? Date.now() - each.mtimeMs : []));
    // A time far in the future comes from another clock, and says nothing.
    const youngest = Math.min(...ages.filter((age) => age > -milliseconds));
    if (youngest >= milliseconds) return waited;
    await sleep(milliseconds - youngest);
  }
}

/**
 * Calls `changed` at the start, and whenever the files have changed and then stood still for `milliseconds`.
 * Polling follows a renamed file or a swapped symbolic link, which change events do not. It goes on after an
 * error, which `failed` hears.
 */
export function watchFiles(
  files: () => readonly string[],
  changed: () => void,
  failed: (error: unknown) => void,
  milliseconds = STILL_MILLISECONDS,
): () => void {
  let [previous, handled, stillFor] = ['', '', 0];
  // It is synchronous, so that no time passes between the last look and the reading.
  function poll(): void {
    try {
      const version = versionOf(files());
      stillFor = version === previous ? stillFor + POLL_MILLISECONDS : 0;
      previous = version;
      if (stillFor < milliseconds || version === handled) return;
      handled = version;
      changed();
    } catch (error) {
      failed(error);
    }
  }
  const timer = setInterval(poll, POLL_MILLISECONDS).unref();
  return () => clearInterval(timer);
}
