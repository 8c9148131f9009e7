// Reads `tools.declared`.
import { resolve } from 'node:path';
import * as z from 'zod';
import { fingerprintOf } from '../../core/hash.js';
import { isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { Outcome } from '../../core/refusal.js';
import { nearest } from '../../core/suggest.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { asEntry } from '../catalogs/facts.js';
import { parseData } from '../data-file.js';
import { FACTS } from '../key-facts.js';
import { memo } from '../memo.js';
import { type Member, textSchema } from '../section.js';
import { readTextFile } from '../text.js';
import { AGENT_TOOLS } from './agents.js';
import { anyOf } from './shape.js';
import { readToolList } from './tool-list.js';

const prefixedSchema = z.strictObject({
  file: textSchema
    .describe("A file with an MCP server's tools.")
    .register(FACTS, { noun: 'A file of declared tools' }),
  prefix: textSchema
    .describe('What the agent puts before each of their names, such as mcp__github__.')
    .register(FACTS, { noun: 'The prefix of declared tools' }),
});

const sourceSchema = z.union([textSchema, prefixedSchema], {
  error: 'must be the name of a file or of an agent, or a mapping with a file and a prefix',
});

export const declaredSchema = z.union([sourceSchema, z.array(sourceSchema)]);

// A test run checks its policy many times.
const cached = memo<Outcome<DeclaredTool[]>>(16, ({ ok }) => ok);

export function toolsOfAgent(name: string): Outcome<DeclaredTool[]> {
  return cached(name, () => readToolList(AGENT_TOOLS.get(name), name));
}

function toolsInFile(path: string, prefix: string, limits: Limits): Outcome<DeclaredTool[]> {
  const text = readTextFile(path, 'catalog_bytes', limits);
  if (!text.ok) return text;
  return cached(fingerprintOf([text.value, prefix, limits.nesting_depth, limits.file_bytes]), () => {
    const data = parseData(text.value, path, limits);
    return data.ok ? readToolList(data.value, path, prefix) : data;
  });
}

/** Two agents may each have a tool of one name. A call of it may then have the arguments of either. */
function merged(tools: readonly DeclaredTool[]): DeclaredTool[] {
  const namesakes = new Map<string, DeclaredTool[]>();
  for (const tool of tools) namesakes.set(tool.name, [...(namesakes.get(tool.name) ?? []), tool]);
  return [...namesakes].map(([name, all]) => ({
    name,
    toolset: all.find(({ toolset }) => toolset)?.toolset,
    arguments: anyOf(all.map((tool) => tool.arguments)),
    digest: [...new Set(all.map(({ digest }) => digest))].sort().join(),
  }));
}

/** `tools` is null if nothing is declared, or if some of it could not be read and so is not `complete`. */
export function readDeclared(
  member: Member,
  directory: string,
  limits: Limits,
): { tools: DeclaredTool[] | null; files: string[]; complete: boolean } {
  const files: string[] = [];
  const faultsBefore = member.faults.length;
  const tools = (member.absent || Array.isArray(member.value) ? member.items() : [member]).flatMap((item) => {
    const source = item.read(sourceSchema);
    if (source === undefined) return [];
    const { file, prefix = '' } = typeof source === 'string' ? { file: source } : source;
    const [isAgent, path] = [prefix === '' && AGENT_TOOLS.has(file), resolve(directory, file)];
    if (!isAgent) files.push(path);
    const read = isAgent ? toolsOfAgent(file) : toolsInFile(path, prefix, limits);
    if (read.ok) return read.value;
    const [{ code, message }, agent] = [read.error, nearest(file, AGENT_TOOLS.keys())];
    const predicate = `cannot be used: ${message}${agent ? ` Did you mean the agent ${agent}?` : ''}`;
    return item.fail(code === 'too_large' ? code : 'unreadable_tools', predicate) ?? [];
  });
  const complete = member.faults.length === faultsBefore;
  return { tools: complete && tools.length > 0 ? merged(tools) : null, files, complete };
}

/** A policy's data, with paths that lead to the same declared files from any folder. */
export function withAbsolutePaths(document: unknown, directory: string): object {
  const absolute = (source: unknown): unknown => {
    if (isMapping(source)) return { ...source, file: resolve(directory, String(source.file)) };
    return typeof source === 'string' && !AGENT_TOOLS.has(source) ? resolve(directory, source) : source;
  };
  const tools = asEntry(asEntry(document).tools);
  const declared = [tools.declared ?? []].flat().map(absolute);
  return { ...asEntry(document), ...(declared.length > 0 && { tools: { ...tools, declared } }) };
}
