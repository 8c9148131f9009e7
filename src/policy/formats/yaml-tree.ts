import { Composer, type CST, isScalar, Lexer, type ParsedNode, Parser, type YAMLError } from 'yaml';
import type { Limits } from '../../core/limits.js';
import { findPasteFault, type TextFault, tooDeep } from './syntax.js';

export interface YamlTree {
  readonly root: ParsedNode | null;
  readonly faults: readonly TextFault[];
}

// Repeated keys and merges are left to `YamlChecker`, which knows the path and takes linear time.
const OPTIONS = { schema: 'core', uniqueKeys: false, merge: false, resolveKnownTags: false } as const;

// Besides the open collections, the parser's stack holds the document and one scalar.
const STACK_OVERHEAD = 2;

const QUOTE_IT =
  'If a value holds ": " or starts with a symbol such as ! or ", put all of it in single quotes.';

function explain({ code, message }: YAMLError): string {
  const sentence = `This is not valid YAML: ${message.slice(0, 120)}.`;
  if (code === 'TAB_AS_INDENT') return `${sentence} Indent with spaces.`;
  return code === 'BLOCK_AS_IMPLICIT_KEY' || code === 'UNEXPECTED_TOKEN'
    ? `${sentence} Check the indentation. ${QUOTE_IT}`
    : sentence;
}

/** Parses one YAML document. It stops as soon as the nesting is too deep, before recursion can overflow. */
export function parseYamlTree(text: string, limits: Limits): YamlTree {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > limits.nesting_depth + STACK_OVERHEAD) {
      return { root: null, faults: [tooDeep(parser.offset - lexeme.length, limits)] };
    }
  }
  tokens.push(...parser.end());

  const documents = [...new Composer(OPTIONS).compose(tokens, true, text.length)];
  const [first, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.source === ''),
  );
  // Only the first error is reported: later ones mostly follow from it, and would mislead.
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const [offset] = error.pos;
    const fault = findPasteFault(text, offset) ?? { code: 'syntax', offset, message: explain(error) };
    return { root: null, faults: [fault] };
  }
  if (!second) return { root: first?.contents ?? null, faults: [] };
  const message = 'A second YAML document starts here. Remove the "---" line, or keep one document.';
  return { root: null, faults: [{ code: 'syntax', offset: second.range[0], message }] };
}
