import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Limits } from '../../core/limits.js';
import type { Outcome } from '../../core/refusal.js';
import { type Catalog, parseCatalog } from '../catalogs/catalog.js';
import { memo } from '../memo.js';
import { type Member, textSchema } from '../section.js';
import { readTextFile } from '../text.js';

// Catalogs are megabytes of JSON, and a test run checks its policy many times. A failed read may be
// temporary, so it is not cached.
const cached = memo<Outcome<Catalog>>(8, ({ ok }) => ok);

function versionOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return [ino, size, mtimeNs, ctimeNs].join();
  } catch {
    // Reading it will fail too, and say why.
    return undefined;
  }
}

function loadCatalog(path: string, limits: Limits): Outcome<Catalog> {
  const load = (): Outcome<Catalog> => {
    const text = readTextFile(path, 'catalog_bytes', limits);
    return text.ok ? parseCatalog(text.value, path, limits) : text;
  };
  const version = versionOf(path);
  return version === undefined
    ? load()
    : cached([path, version, limits.catalog_bytes, limits.nesting_depth].join(), load);
}

/** The catalogs that could be read, and whether that is all of them. */
export function readCatalogs(
  section: Member,
  directory: string,
  limits: Limits,
): { catalogs: Catalog[]; files: string[]; complete: boolean } {
  const files: string[] = [];
  const faultsBefore = section.faults.length;
  const catalogs = section.items().flatMap((item) => {
    const path = item.read(textSchema);
    if (path === undefined) return [];
    const file = resolve(directory, path);
    files.push(file);
    const catalog = loadCatalog(file, limits);
    if (catalog.ok) return catalog.value;
    const { code, message } = catalog.error;
    return item.fail(code === 'too_large' ? code : 'unreadable_catalog', `cannot be used: ${message}`) ?? [];
  });
  return { catalogs, files, complete: section.faults.length === faultsBefore };
}
