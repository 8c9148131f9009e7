import { isMapping } from '../../../core/json.js';
import type { ToolName } from '../../../core/tools/names.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';

// A request defines tools under `tools`, and also inside its conversation, where they work just the same.

/** OpenAI's `additional_tools` and `tool_search_output` items, and Anthropic's `tool_addition` blocks. */
function definedIn(history: readonly unknown[]): JsonFields[] {
  const lists: JsonFields[][] = [];
  for (const message of history) {
    if (!isMapping(message)) continue;
    if (message.tools) lists.push(itemsOf(message.tools));
    if (!Array.isArray(message.content)) continue;
    for (const block of message.content as unknown[]) {
      if (!isMapping(block) || !(block.tool ?? block.tool_changes)) continue;
      // A compaction block repeats the additions that it replaced.
      const changes = [block, ...itemsOf(block.tool_changes)];
      lists.push(changes.map(({ tool }) => fieldsOf(tool).definition).filter(isMapping));
    }
  }
  return lists.flat();
}

// One request asks several times, and its history may be long.
const found = new WeakMap<object, readonly JsonFields[]>();

export function toolsInHistory(history: unknown): readonly JsonFields[] {
  if (!Array.isArray(history)) return [];
  const tools = found.get(history) ?? definedIn(history);
  found.set(history, tools);
  return tools;
}

export const inlineTools = ({ messages, input }: JsonFields): JsonFields[] => [
  ...toolsInHistory(messages),
  ...toolsInHistory(input),
];

export const offeredTools = (body: JsonFields): JsonFields[] => [
  ...itemsOf(body.tools),
  ...inlineTools(body),
];

/** The names of a request's own tools, and of those in its namespaces. */
export function offeredNames(body: JsonFields): ToolName[] {
  const nameOf = (tool: JsonFields): string => textIn(fieldsOf(tool.function ?? tool.custom ?? tool).name);
  return offeredTools(body).flatMap((tool) =>
    tool.type === 'namespace'
      ? itemsOf(tool.tools).map((member) => ({ name: `${nameOf(tool)}__${nameOf(member)}` }))
      : { name: nameOf(tool) },
  );
}
