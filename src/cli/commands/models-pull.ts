import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { nonEmpty, seconds } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { displayUrl, download } from '../download.js';
import { accepted, badInput } from '../failure.js';
import { counted } from '../layout.js';
import { limitsOf } from '../input.js';
import { replaceFile } from '../replace-file.js';
import type { Result } from '../result.js';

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

async function pull(cli: Cli, source: string, { out, timeout }: PullOptions): Promise<Result> {
  const { parseCatalog } = await import('../../policy/catalogs/catalog.js');
  const { decodeText } = await import('../../policy/text.js');
  const { url, name } = locate(source);
  const folder = dirname(cli.policyFile);
  const file = out === undefined ? join(folder, 'prices', `${name}.json`) : resolve(cli.cwd, out);
  if (file === cli.policyFile) throw badInput(`${cli.policyName} is the policy. Give --out another file.`);

  const limits = await limitsOf(cli);
  const bytes = await download(url, 'catalog_bytes', limits, timeout);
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

export const addModelsPull: AddCommand = (models, action) => {
  models
    .command('pull')
    .description('download a catalog of capabilities and prices')
    .argument('<source>', 'litellm, models.dev, or the URL of a file in either format')
    .option('--out <file>', 'where to write it (default: prices/NAME.json beside the policy)', nonEmpty)
    .option('--timeout <seconds>', 'how long the whole download may take', seconds, 60)
    .action(action(pull));
};
