import type { Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { findJsonFault, hasJsonName, startsLikeJson } from './json.js';
import type { TextFault } from './syntax.js';
import { type Place, type Reading, YamlData } from './yaml-data.js';
import { parseYamlTree } from './yaml-tree.js';

export interface ParsedDocument {
  /** Null for an empty document, and undefined when the faults leave nothing to read. */
  readonly data: unknown;
  readonly faults: readonly TextFault[];
  /** Where a member stands. For one that is absent, where its nearest ancestor's key does. */
  readonly locate: (at: Path) => Place;
}

const START: Place = { key: 0, value: 0 };

/** For data that has no text to point into. */
export const atStart = (): Place => START;

/** Reads normalized YAML or JSON text. JSON goes through the YAML parser too, for its positions. */
export function parseDocument(
  text: string,
  name: string,
  limits: Limits,
  reading: Reading = {},
): ParsedDocument {
  const unreadable = (faults: readonly TextFault[]): ParsedDocument => ({
    data: undefined,
    faults,
    locate: atStart,
  });
  if (text.trim() === '') return { data: null, faults: [], locate: atStart };

  const jsonFault = findJsonFault(text, limits);
  if (jsonFault && hasJsonName(name)) return unreadable([jsonFault]);
  // Valid JSON has tabs only between its tokens, where YAML may take them for indentation.
  const tree = parseYamlTree(!jsonFault && startsLikeJson(text) ? text.replaceAll('\t', ' ') : text, limits);
  if (tree.faults.length > 0) return unreadable(tree.faults);

  const converter = new YamlData(limits, reading);
  const data = converter.convert(tree.root, []);
  const { faults, places } = converter;
  if (faults.some(({ code }) => code === 'too_large')) return unreadable(faults);

  const locate = (at: Path): Place => {
    let [value, place] = [data, START];
    for (const step of at) {
      const inner = places.get(value)?.get(step);
      if (!inner) return { key: place.key, value: place.key };
      [value, place] = [(value as Record<string | number, unknown>)[step], inner];
    }
    return place;
  };
  return { data, faults, locate };
}
