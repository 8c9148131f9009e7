import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..', '..', '..');
const FENCED = /^( *)```(\w*)\n(.*?)^\1```$/gms;

export interface Block {
  readonly page: string;
  readonly language: string;
  readonly code: string;
  /** The page and the code, by whose start a block is listed. */
  readonly name: string;
}

const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
export const MANUAL = [
  'CHANGELOG.md',
  ...DOCS.flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const EXAMPLES = readdirSync(join(ROOT, 'examples')).map((name) => `examples/${name}/README.md`);
export const PAGES = [
  'README.md',
  'features/README.md',
  ...MANUAL,
  ...EXAMPLES.filter((page) => existsSync(join(ROOT, page))),
];

export const textOf = (page: string): string => readFileSync(join(ROOT, page), 'utf8');
export const proseOf = (page: string): string => textOf(page).replace(FENCED, '');

export const BLOCKS: Block[] = PAGES.flatMap((page) =>
  [...textOf(page).matchAll(FENCED)].map(([, margin, language, indented]) => {
    const code = indented.replace(new RegExp(`^${margin}`, 'gm'), '');
    return { page, language, code, name: `${page}: ${code}` };
  }),
);
