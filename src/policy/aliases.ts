import type { Model } from '../core/models/model.js';
import { matchesWildcard } from '../core/tools/names.js';

/** An exact alias ranks first, and then the pattern that spells out the most. */
const rankOf = (alias: string): number =>
  alias.includes('*') ? alias.replaceAll('*', '').length : Number.MAX_SAFE_INTEGER;

/** Finds the name of the model that has an alias for a name. Of equal aliases, the first written wins. */
export function aliasFinder(models: Iterable<Model>): (name: string) => string | undefined {
  const ranked = [...models]
    .flatMap(({ name, aliases = [] }) => aliases.map((alias) => ({ name, alias })))
    .sort((a, b) => rankOf(b.alias) - rankOf(a.alias));
  return (name) => ranked.find(({ alias }) => matchesWildcard(alias, name))?.name;
}
