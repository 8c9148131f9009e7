import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { formatPath, type Path } from '../../core/faults.js';
import { canonicalJson, isMapping } from '../../core/json.js';
import { howToRaise, type Limits } from '../../core/limits.js';
import { type TextFault, tooDeep } from './syntax.js';

export interface Reading {
  /** In a lenient reading, whether two values for this top-level key are a fault. */
  readonly matters?: (key: string) => boolean;
  /** Where a number is kept as text if it would not print as it was typed, such as `1.10`. */
  readonly keepsSpelling?: (at: Path) => boolean;
  /** For files that other programs share: what is odd about one value is no fault of the file. */
  readonly lenient?: boolean;
}

/** The offsets at which a member's key and value start. */
export interface Place {
  readonly key: number;
  readonly value: number;
}

interface Anchored {
  readonly value: unknown;
  /** What each use of the anchor adds to the data, in characters and in depth. */
  readonly length: number;
  readonly height: number;
}

/** Turns a YAML tree into plain data, keeping to the limits and remembering where everything stood. */
export class YamlData {
  readonly faults: TextFault[] = [];
  readonly places = new Map<unknown, Map<string | number, Place>>();
  private readonly anchors = new Map<string, Anchored>();
  private aliases = 0;
  private expansion = 0;
  private deepest = 0;
  private overLimit = false;

  constructor(
    private readonly limits: Limits,
    private readonly reading: Reading,
  ) {}

  convert(node: ParsedNode | null, at: Path): unknown {
    if (node === null || this.overLimit) return null;
    if (isAlias(node)) return this.alias(node, at);
    const { expansion, deepest } = this;
    this.deepest = at.length;
    const value = this.content(node, at);
    if (node.anchor) {
      const length = node.range[1] - node.range[0] + this.expansion - expansion;
      this.anchors.set(node.anchor, { value, length, height: this.deepest - at.length });
    }
    this.deepest = Math.max(this.deepest, deepest);
    if (!node.tag || node.tag.startsWith('tag:yaml.org,2002:')) return value;
    this.odd(node, at, `starts with "!", which YAML reads as a tag. Put the value in quotes.`);
    return { [node.tag]: value };
  }

  private content(node: Exclude<ParsedNode, Alias.Parsed>, at: Path): unknown {
    if (isScalar(node)) return this.scalar(node, at);
    this.reach(at.length + 1, node);
    if (isMap(node)) return this.mapping(node, at);
    const list = node.items.map((item, index) => this.convert(item, [...at, index]));
    this.places.set(
      list,
      new Map(node.items.map(({ range: [start] }, index) => [index, { key: start, value: start }])),
    );
    return list;
  }

  private scalar({ value, source }: Scalar.Parsed, at: Path): unknown {
    const respelled = typeof value === 'number' && String(value) !== source;
    return respelled && this.reading.keepsSpelling?.(at) ? source : value;
  }

  private mapping(node: YAMLMap.Parsed, at: Path): unknown {
    const members = new Map<string, unknown>();
    const places = new Map<string | number, Place>();
    const merged: unknown[] = [];
    for (const { key, value: valueNode } of node.items) {
      const name = this.name(key, at, node.flow === true);
      if (name === undefined) continue;
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') {
        const sources = [this.convert(valueNode, at)].flat();
        if (!sources.every(isMapping))
          this.fault('syntax', key, [...at, name], 'must merge a mapping or a list of them.');
        for (const source of sources) merged.push(source);
        continue;
      }
      const value = this.convert(valueNode, [...at, name]);
      if (members.has(name)) this.repeated(key, [...at, name], members.get(name), value);
      members.set(name, value);
      const start = key.range[0];
      places.set(name, {
        key: start,
        value: isScalar(valueNode) && valueNode.source ? valueNode.range[0] : start,
      });
    }
    for (const source of merged.filter(isMapping)) {
      for (const [name, value] of Object.entries(source)) {
        if (members.has(name)) continue;
        members.set(name, value);
        const place = this.places.get(source)?.get(name);
        if (place) places.set(name, place);
      }
    }
    // Unlike assignment, this makes `__proto__` an ordinary key.
    const mapping = Object.fromEntries(members);
    this.places.set(mapping, places);
    return mapping;
  }

  private name(key: ParsedNode, at: Path, inBraces: boolean): string | undefined {
    const value = this.convert(key, at);
    const name = isScalar(key) ? key.source : value;
    if (typeof name !== 'string') {
      this.odd(key, at, 'has a key that is not text.');
      return undefined;
    }
    // YAML would take the comment and the key after it for one long key, and so lose that key.
    if (inBraces && isScalar(key) && key.type === 'PLAIN' && /^\/[/*]/.test(name)) {
      this.fault('syntax', key, at, 'has a comment that neither JSON nor YAML allows. Remove it.');
    }
    if (name.startsWith('\u00A0')) {
      this.fault('syntax', key, [...at, name], 'is indented with no-break spaces. Type ordinary spaces.');
    }
    return name;
  }

  private repeated(key: ParsedNode, at: Path, earlier: unknown, later: unknown): void {
    if (!this.reading.lenient) this.fault('duplicate_key', key, at, 'is given twice. Keep one.');
    else if (
      at.length === 1 &&
      this.reading.matters?.(String(at[0])) &&
      !this.overLimit &&
      canonicalJson(earlier) !== canonicalJson(later)
    ) {
      this.fault('duplicate_key', key, at, 'is given twice, with different values. Keep one.');
    }
  }

  private alias(node: Alias.Parsed, at: Path): unknown {
    const anchored = this.anchors.get(node.source);
    if (!anchored) {
      this.odd(
        node,
        at,
        `refers to the anchor &${node.source}, which is not complete before it. If *${node.source} is text, put it in quotes.`,
      );
      return { [`*${node.source}`]: null };
    }
    const { yaml_aliases, file_bytes } = this.limits;
    const offset = node.range[0];
    if (++this.aliases > yaml_aliases) {
      const message = `There are more YAML aliases than the limit of ${yaml_aliases}. ${howToRaise('yaml_aliases')}`;
      this.stop({ code: 'too_large', offset, message });
    }
    // A few aliases of aliases can stand for billions of values.
    if ((this.expansion += anchored.length) > file_bytes) {
      const message = `The YAML aliases expand to more than the limit of ${file_bytes} bytes. ${howToRaise('file_bytes')}`;
      this.stop({ code: 'too_large', offset, message });
    }
    this.reach(at.length + anchored.height, node);
    return anchored.value;
  }

  private reach(depth: number, node: ParsedNode): void {
    this.deepest = Math.max(this.deepest, depth);
    if (depth > this.limits.nesting_depth) this.stop(tooDeep(node.range[0], this.limits));
  }

  private stop(fault: TextFault): void {
    if (!this.overLimit) this.faults.push(fault);
    this.overLimit = true;
  }

  private odd(node: ParsedNode, at: Path, predicate: string): void {
    if (!this.reading.lenient) this.fault('syntax', node, at, predicate);
  }

  private fault(code: TextFault['code'], node: ParsedNode, at: Path, predicate: string): void {
    if (this.overLimit) return;
    this.faults.push({
      code,
      offset: node.range[0],
      at,
      message: `${formatPath(at) || 'The top level'} ${predicate}`,
    });
  }
}
