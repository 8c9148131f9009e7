import { dirname } from 'node:path';
import { formatPath, type Path } from '../core/faults.js';
import { checkKeys } from '../core/input.js';
import type { Limits } from '../core/limits.js';
import type { Refused } from '../core/refusal.js';
import { atStart, type ParsedDocument, parseDocument } from './formats/document.js';
import { normalizeText, type TextFault, tooDeep } from './formats/syntax.js';
import { readTextFile, refuseOversize } from './text.js';

/** `directory` is where relative paths start. It defaults to the working folder. */
export type PolicySource =
  | { readonly file: string }
  | { readonly text: string; readonly name?: string; readonly directory?: string }
  | { readonly document: unknown; readonly directory?: string };

type SourceFault = Omit<TextFault, 'code'> & { readonly code: string };

export interface OpenedSource extends Omit<ParsedDocument, 'faults'> {
  readonly faults: readonly SourceFault[];
  readonly text: string;
  readonly directory: string;
}

const withoutText = (data: unknown, directory: string, faults: SourceFault[] = []): OpenedSource => ({
  data,
  faults,
  directory,
  text: '',
  locate: atStart,
});

function unreadable({ error: { code, message } }: Refused): OpenedSource {
  return withoutText(undefined, '.', [
    { code: code === 'too_large' ? code : 'unreadable_file', offset: 0, message },
  ]);
}

// The revision 1.10 is not the revision 1.1, and a default is read like any other input.
function keepsSpelling(at: Path): boolean {
  return at.length === 1 ? at[0] === 'revision' : at.length === 5 && at[0] === 'gates' && at[4] === 'default';
}

function openText(source: string, name: string, directory: string, limits: Limits): OpenedSource {
  const text = normalizeText(source);
  return { ...parseDocument(text, name, limits, { keepsSpelling }), text, directory };
}

/** For a policy given as data: finds a bigint or nesting past the limit. The limit on depth also ends a cycle. */
function findDataFault(value: unknown, at: Path, limits: Limits): SourceFault | undefined {
  if (typeof value === 'bigint') {
    const message = `${formatPath(at)} must be a number or text, not a bigint.`;
    return { code: 'wrong_type', offset: 0, at, message };
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (at.length >= limits.nesting_depth) return tooDeep(0, limits);
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const fault = findDataFault(member, [...at, key], limits);
    if (fault) return fault;
  }
  return undefined;
}

export function openSource(source: PolicySource, limits: Limits): OpenedSource {
  const known = checkKeys("The policy's source", source, ['file', 'text', 'name', 'document', 'directory']);
  if (!known.ok) return unreadable(known);
  if ('file' in source) {
    const text = readTextFile(source.file, 'file_bytes', limits);
    return text.ok ? openText(text.value, source.file, dirname(source.file), limits) : unreadable(text);
  }
  const { directory = '.' } = source;
  if ('text' in source) {
    const { text, name = 'The policy' } = source;
    if (Buffer.byteLength(text) > limits.file_bytes)
      return unreadable(refuseOversize(name, 'file_bytes', limits));
    return openText(text, name, directory, limits);
  }
  const fault = findDataFault(source.document, [], limits);
  return fault ? withoutText(undefined, directory, [fault]) : withoutText(source.document ?? null, directory);
}
