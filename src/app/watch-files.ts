import { stat } from 'node:fs/promises';

const POLL_MILLISECONDS = 250;

async function versionOf(files: readonly string[]): Promise<string> {
  const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return stats.map((each) => each && [each.ino, each.size, each.mtimeMs, each.ctimeMs].join()).join(';');
}

/**
 * Calls `changed` at the start, and whenever the files have changed and then stood still, so that it does not
 * see half of a write. Polling follows a renamed file or a swapped symbolic link, which change events do not.
 * It goes on after an error, which `failed` hears.
 */
export function watchFiles(
  files: () => readonly string[],
  changed: () => void,
  failed: (error: unknown) => void,
): () => void {
  let [previous, handled, stopped] = ['', '', false];
  async function poll(): Promise<void> {
    const version = await versionOf(files());
    if (stopped) return;
    if (version === previous && version !== handled) {
      handled = version;
      changed();
    }
    previous = version;
  }
  const timer = setInterval(() => void poll().catch(failed), POLL_MILLISECONDS).unref();
  return () => {
    stopped = true;
    clearInterval(timer);
  };
}
