import type { ToolName } from '../../../core/tools/names.js';

/** Vendors' own words for a tool that rules know by another name. */
const COMMON_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(code_interpreter|shell|\w+_code_execution)$/, 'code_execution'],
  [/^(web_search_preview|browser_search|google_search)$/, 'web_search'],
  [/^tool_search_tool/, 'tool_search'],
];

/** What rules call a hosted tool of this type. What restricts a tool also takes the vendor's own word for it. */
export function hostedName(type: string): ToolName {
  const own = type.slice(0, 100).replace(/^openrouter:|_\d{4}_?\d\d_?\d\d$/g, '');
  const [, name = own] = COMMON_NAMES.find(([words]) => words.test(own)) ?? [];
  return name === own ? { name } : { name, toolset: own };
}
