import { describeError } from '../core/errors.js';
import type { Limits } from '../core/limits.js';
import { badInput, CommandFailure, outage } from './failure.js';
import { readStream } from './input.js';

/** A URL without its query, which may hold a token. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname;
}

function failureOfStatus(name: string, status: number): CommandFailure {
  const start = `${name} answered with status ${status}.`;
  const mayPass = status >= 500 || status === 408 || status === 429;
  return mayPass
    ? outage('download_failed', `${start} Try again later.`)
    : badInput(`${start} Check the URL.`);
}

/** The body at `url`. The time limit covers all of it, and the size limit counts unpacked bytes. */
export async function download(
  url: URL,
  limit: keyof Limits,
  limits: Limits,
  timeoutSeconds: number,
): Promise<Buffer> {
  const name = displayUrl(url);
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    const { ok, status, body } = await fetch(url, { signal });
    if (ok) return body ? await readStream(body, name, limit, limits) : Buffer.alloc(0);
    await body?.cancel();
    throw failureOfStatus(name, status);
  } catch (error) {
    if (error instanceof CommandFailure) throw error;
    // fetch says only "fetch failed", and keeps the reason in its cause.
    const reason = describeError(error instanceof Error ? (error.cause ?? error) : error);
    throw outage(
      'download_failed',
      signal.aborted
        ? `${name} did not arrive within ${timeoutSeconds} seconds. Try again, or raise --timeout.`
        : `${name} could not be downloaded: ${reason}. Check the URL and the network.`,
    );
  }
}
