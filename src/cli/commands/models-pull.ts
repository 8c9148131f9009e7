import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { describeError } from '../../core/errors.js';
import type { Limits } from '../../core/limits.js';
import { seconds } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { accepted, badInput, cannotWrite, CommandFailure, outage } from '../failure.js';
import { limitsOf, readStream } from '../input.js';
import { counted } from '../layout.js';
import type { Result } from '../result.js';

/** A URL without its query, which may hold a token. */
function displayUrl(url: URL): string {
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
async function download(url: URL, limits: Limits, timeoutSeconds: number): Promise<Buffer> {
  const name = displayUrl(url);
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    const { ok, status, body } = await fetch(url, { signal });
    if (ok) return body ? await readStream(body, name, 'catalog_bytes', limits) : Buffer.alloc(0);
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

/** Writes a file so that a reader, or a crash, finds all of the old content or all of the new. */
async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, content, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw cannotWrite(path, error);
  }
}

interface PullOptions {
  readonly out?: string;
  readonly timeout: number;
}

const PUBLISHED = new Map([
  ['litellm', 'https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json'],
  ['models.dev', 'https://models.dev/api.json'],
]);

function locate(source: string): { url: URL; name: string } {
  const published = PUBLISHED.get(source.toLowerCase());
  if (published) return { url: new URL(published), name: source.toLowerCase() };
  if (!/^https?:\/\//i.test(source) || !URL.canParse(source)) {
    throw badInput(`"${source}" is not a catalog's source. Give litellm, models.dev or an http(s) URL.`);
  }
  const url = new URL(source);
  if (url.username || url.password) {
    throw badInput(
      'The URL holds a user name or password. Download it yourself, and list the file under catalogs.',
    );
  }
  const name = posix.basename(url.pathname, '.json') || url.hostname;
  return { url, name: name.replace(/[^\w.-]+/g, '-') };
}

async function run(cli: Cli, source: string, { out, timeout }: PullOptions): Promise<Result> {
  const { parseCatalog } = await import('../../policy/catalogs/catalog.js');
  const { decodeText } = await import('../../policy/text.js');
  const { url, name } = locate(source);
  const folder = dirname(cli.policyFile);
  const file = out === undefined ? join(folder, 'prices', `${name}.json`) : resolve(cli.cwd, out);
  if (file === cli.policyFile) throw badInput(`${cli.policyName} is the policy. Give --out another file.`);

  const limits = await limitsOf(cli);
  const bytes = await download(url, limits, timeout);
  const text = accepted(decodeText(bytes, displayUrl(url)));
  const { format, size } = accepted(parseCatalog(text, displayUrl(url), limits));
  await replaceFile(file, bytes);

  const entry = relative(folder, file).replaceAll(sep, '/');
  return {
    json: { ok: true, file, format, models: size, catalogs_entry: entry },
    text: [
      `Wrote ${counted(size, 'model')} to ${relative(cli.cwd, file)}.`,
      `To use them, list the file in ${cli.policyName}:`,
      '',
      `  catalogs: [${JSON.stringify(entry)}]`,
    ],
  };
}

export const pull: CliCommand = {
  description: 'download a catalog of capabilities and prices',
  params: {
    '<source>': 'litellm, models.dev, or the URL of a file in either format',
    '--out <file>': 'where to write it (default: prices/NAME.json beside the policy)',
    '--timeout <seconds>': { help: 'how long the whole download may take', parse: seconds, default: 60 },
  },
  run,
};
