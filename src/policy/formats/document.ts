import { isScalar, isSeq, type ParsedNode } from 'yaml';
import type { Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { findJsonFault, hasJsonName, startsLikeJson } from './json.js';
import { StopParsing, type TextFault } from './syntax.js';
import { YamlChecker, type YamlOptions } from './yaml-data.js';
import { parseYamlTree } from './yaml-tree.js';

/** The offsets at which a member's key and value start. */
interface Offsets {
  readonly key: number;
  readonly value: number;
}

export interface ParsedDocument {
  /** Null for an empty document, and undefined when the faults leave nothing to read. */
  readonly data: unknown;
  readonly faults: readonly TextFault[];
  /** Finds a member in the text. For one that is absent, it gives its nearest ancestor's key. */
  readonly locate: (at: Path) => Offsets;
}

/** For data that has no text to point into. */
export const atStart = (): Offsets => ({ key: 0, value: 0 });

function locate(root: ParsedNode | null, { entries }: YamlChecker, at: Path): Offsets {
  let [node, key] = [root, 0];
  for (const step of at) {
    const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    const entry = item ? { keyOffset: item.range[0], value: item } : entries.get(node)?.get(step);
    if (!entry) return { key, value: key };
    [node, key] = [entry.value, entry.keyOffset];
  }
  // A value that came from an alias starts before its key.
  return { key, value: at.length > 0 && isScalar(node) && node.source ? Math.max(key, node.range[0]) : key };
}

/** Reads normalized YAML or JSON text. JSON goes through the YAML parser too, for its positions. */
export function parseDocument(
  text: string,
  name: string,
  limits: Limits,
  options: YamlOptions = {},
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

  const checker = new YamlChecker(limits, options);
  try {
    const root = tree.root && checker.check(tree.root, []);
    return {
      data: root?.toJSON() ?? null,
      faults: checker.faults,
      locate: (at) => locate(root, checker, at),
    };
  } catch (error) {
    if (error instanceof StopParsing) return unreadable([...checker.faults, error.fault]);
    throw error;
  }
}
