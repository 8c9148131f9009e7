import { nearMiss } from '../../core/suggest.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { ANY } from './shape.js';

/** The tools that providers run themselves. */
const HOSTED_TOOLS: readonly DeclaredTool[] = [
  'advisor',
  'code_execution',
  'file_search',
  'image_generation',
  'multi_agent',
  'tool_search',
  'web_fetch',
  'web_search',
  'x_search',
].map((name) => ({ name, arguments: ANY, digest: '' }));

/** Those that a policy may name without declaring them. Beside a declared `WebFetch`, `web_fetch` is taken for a slip. */
export function hostedBeside(declared: readonly DeclaredTool[]): DeclaredTool[] {
  const names = declared.map(({ name }) => name);
  return HOSTED_TOOLS.filter(({ name }) => nearMiss(name, names) === undefined);
}
