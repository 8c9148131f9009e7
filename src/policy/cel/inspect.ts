import type { ASTNode } from '@marcbachmann/cel-js';
import { suggestion } from '../../core/suggest.js';
import type { Variables } from './scope.js';

export interface Inspection {
  /** The fields that the expression names, such as `settings.region`. */
  readonly reads: readonly string[];
  /** Each `predicate` is the rest of a sentence that starts with the expression's path. */
  readonly problems: readonly { readonly code: string; readonly predicate: string }[];
}

function childrenOf({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value') return [];
  const parts: unknown[] = [args].flat(2);
  return parts.filter((part): part is ASTNode => typeof part === 'object');
}

function fieldAccess(node: ASTNode): [variable: string, field: string] | undefined {
  if ((node.op !== '.' && node.op !== '[]') || node.args[0].op !== 'id') return undefined;
  const key = node.args[1];
  const field = typeof key === 'string' ? key : key.op === 'value' && key.args;
  return typeof field === 'string' ? [node.args[0].args, field] : undefined;
}

/** The fields as an expression would name them. */
function fieldPaths(variables: Variables, only?: string): string[] {
  return Object.entries(variables)
    .filter(([name]) => only === undefined || name === only)
    .flatMap(([name, fields]) => [...fields.keys()].map((field) => `${name}.${field}`));
}

/** Suggests a field of this very name under any variable, or else the nearest one. */
export function suggestField(variables: Variables, field: string, variable?: string): string {
  const elsewhere = Object.keys(variables).find((name) => variables[name]?.has(field));
  if (elsewhere !== undefined) return ` Did you mean ${elsewhere}.${field}?`;
  if (variable === undefined) return suggestion(field, Object.keys(variables));
  return suggestion(`${variable}.${field}`, fieldPaths(variables, variable));
}

/** Finds what an expression reads, and every name in it that is not declared: the type check stops at one. */
export function inspect(root: ASTNode, variables: Variables): Inspection {
  const reads = new Set<string>();
  const problems = new Map<string, string>();
  const pending = [root];
  for (const node of pending) {
    const [variable = '', field = ''] = fieldAccess(node) ?? [];
    if (Object.hasOwn(variables, variable)) {
      const path = `${variable}.${field}`;
      if (variables[variable]?.has(field)) reads.add(path);
      else
        problems.set(
          `reads ${path}, which is not declared.${suggestField(variables, field, variable)}`,
          'unknown_input',
        );
      continue;
    }
    // A variable that is used whole may have any of its fields read.
    if (node.op === 'id') for (const path of fieldPaths(variables, node.args)) reads.add(path);
    if ((node.op === 'call' || node.op === 'rcall') && node.args[0] === 'matches') {
      const predicate =
        'uses matches(), which can take unbounded time. Use startsWith(), endsWith(), contains() or "in".';
      problems.set(predicate, 'invalid_expression');
    }
    pending.push(...childrenOf(node));
  }
  return { reads: [...reads], problems: [...problems].map(([predicate, code]) => ({ code, predicate })) };
}
