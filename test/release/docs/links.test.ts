import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { it } from 'node:test';
import { MANUAL, PAGES, proseOf, ROOT } from './pages.js';

const linksIn = (page: string): string[] => proseOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g) ?? [];

/** As GitHub derives them from the headings. */
const anchorsIn = (page: string): string[] =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path === '' ? page : join(dirname(page), path);
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsIn(target).includes(anchor));
}

it('has no link to a file or heading that is missing', () => {
  const broken = PAGES.flatMap((page) =>
    linksIn(page).flatMap((link) => (leadsSomewhere(page, link) ? [] : `${page}: ${link}`)),
  );
  assert.deepEqual(broken, []);
});

it("lists every page in the README's table", () => {
  const listed = proseOf('README.md').match(/(?<=^\|.*\]\()[^)]+/gm);
  assert.deepEqual(listed?.toSorted(), MANUAL.toSorted());
});
