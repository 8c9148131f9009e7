// Reads a list of tools, as OpenAI's two APIs, Anthropic's or MCP's tools/list writes it.
import { fingerprintOf } from '../../core/hash.js';
import { isMapping } from '../../core/json.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { asEntry } from '../catalogs/facts.js';
import { hostedName } from '../../gateway/apis/common/hosted-names.js';
import { shapeOf } from './shape.js';

function declaredTool(name: string, schema?: unknown): DeclaredTool {
  return { name, arguments: shapeOf(schema), digest: fingerprintOf(schema ?? null) };
}

/** The tools of one entry, or nothing if it is none. */
function toolsOf(entry: unknown, prefix: string): DeclaredTool[] | undefined {
  const outer = asEntry(entry);
  const tool = asEntry(outer.function ?? outer.custom ?? outer);
  const server = tool.server_label ?? tool.mcp_server_name;
  if (typeof server === 'string') {
    const names: unknown[] = Array.isArray(tool.allowed_tools) ? tool.allowed_tools : ['*'];
    return names.map((name) => declaredTool(`mcp__${server}__${String(name)}`));
  }
  // A tool that OpenAI runs itself has only a type.
  const name = tool.name ?? (['function', 'custom', 'object'].includes(String(outer.type)) ? '' : outer.type);
  if (typeof name !== 'string' || name.trim() === '') return undefined;
  if (outer.type === 'namespace' && Array.isArray(tool.tools)) {
    const members = tool.tools.map((member) => toolsOf(member, name === 'functions' ? '' : `${name}__`));
    return members.every((member) => member !== undefined) ? members.flat() : undefined;
  }
  // A shell is the client's own, unless a request puts it in a container.
  if (name === outer.type && name !== 'shell') return [{ ...declaredTool(name), ...hostedName(name) }];
  return [declaredTool(prefix + name, tool.parameters ?? tool.input_schema ?? tool.inputSchema)];
}

/** The list may also be the `tools` of a request, or of an answer to tools/list. `prefix` goes before each name. */
export function readToolList(data: unknown, source: string, prefix = ''): Outcome<DeclaredTool[]> {
  const list = isMapping(data) ? asEntry(data.result ?? data).tools : data;
  const remedy = "Write the tools as a request to OpenAI or Anthropic does, or as MCP's tools/list does.";
  if (!Array.isArray(list) || list.length === 0)
    return refuse('invalid_request', `${source} holds no list of tools. ${remedy}`);
  const tools = list.map((entry) => toolsOf(entry, prefix));
  if (tools.every((each) => each !== undefined)) return accept(tools.flat());
  return refuse(
    'invalid_request',
    `Tool ${tools.indexOf(undefined) + 1} in ${source} has no name. ${remedy}`,
  );
}
