// Holds the names of tools in a policy against the tools that exist.
import type { Policy } from '../../core/policy.js';
import { type Effect, rulesOn } from '../../core/rules/rule.js';
import { suggestion } from '../../core/suggest.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { matchesWildcard } from '../../core/tools/names.js';
import { takesName } from '../../core/tools/rules.js';
import type { Member } from '../section.js';
import { HOSTED_TOOLS } from './hosted.js';

/** The declared tools that these names or patterns take in, in a rule with this effect. */
export function toolsNamed(
  declared: readonly DeclaredTool[] | null,
  patterns: readonly string[],
  effect: Effect,
): DeclaredTool[] {
  return (declared ?? []).filter(
    (tool) => takesName(effect, patterns, tool) || patterns.some((name) => matchesWildcard(tool.name, name)),
  );
}

/** What a pattern of this form would be for a tool's name: `delete_*` for `delte_*` and `delete_order`. */
export function patternsLike(pattern: string, name: string): string[] {
  const [start = '', ...rest] = pattern.split('*');
  if (rest.length === 0) return [name];
  const end = rest.at(-1) ?? '';
  const [head, tail] = [start.length, end.length];
  return [0, 1, -1].map((slip) =>
    head > 0 ? `${name.slice(0, head + slip)}*${rest.join('*')}` : `*${name.slice(-tail - slip)}`,
  );
}

function remedyFor(name: string, declared: readonly DeclaredTool[], effect: Effect): string {
  const candidates = declared.flatMap((tool) =>
    patternsLike(name, tool.name).filter((pattern) => takesName(effect, [pattern], tool)),
  );
  const likely = suggestion(name, new Set(candidates));
  const [prefix] = /^mcp__.+?__/.exec(name) ?? [];
  if (prefix === undefined || declared.some((tool) => tool.name.startsWith(prefix)))
    return `${likely} If it exists, add it to a file under tools.declared.`;
  return `${likely} To declare that server's tools, add { file: FILE, prefix: ${prefix} } under tools.declared.`;
}

/** Checks a name or a list of names. What is not text is left to the key's own reader. */
export function checkToolNames(
  member: Member,
  declared: readonly DeclaredTool[] | null,
  effect: Effect,
): void {
  if (!declared) return;
  const known = [...declared, ...HOSTED_TOOLS];
  for (const item of Array.isArray(member.value) ? member.items() : [member]) {
    const name = typeof item.value === 'string' ? item.value.trim() : '';
    if (name === '' || toolsNamed(known, [name], effect).length > 0) continue;
    item.fail(
      'unknown_tool',
      `is "${name}", which matches no declared tool.${remedyFor(name, known, effect)}`,
    );
  }
}

/** Each key of a set of guardrails that names tools, with the effect whose way of taking a name it shares. */
const GUARDRAIL_LISTS = [
  ['required_confirmations', 'ask'],
  ['repeat_exempt', 'allow'],
] as const;

/** In a gate's grants, anything but a list is CEL. */
export function checkGuardrailTools(guardrails: Member, declared: readonly DeclaredTool[] | null): void {
  for (const [key, effect] of GUARDRAIL_LISTS)
    if (Array.isArray(guardrails.child(key).value)) checkToolNames(guardrails.child(key), declared, effect);
}

/** A name or a pattern, and the path of what has it. */
export interface NamedTool {
  readonly name: string;
  readonly path: string;
  readonly effect: Effect;
}

export function toolsNamedBy(policy: Pick<Policy, 'rules' | 'guardrails'>): NamedTool[] {
  const ofRules = rulesOn(policy, 'tool').flatMap(({ path, effect, tools, conditions }) => {
    const earlier = conditions.flatMap(({ written }) => (written.after as string[] | undefined) ?? []);
    return [...tools, ...earlier].map((name) => ({ name, path, effect }));
  });
  const ofGuardrails = GUARDRAIL_LISTS.flatMap(([key, effect]) =>
    (policy.guardrails?.[key] ?? []).map((name) => ({ name, path: `guardrails.${key}`, effect })),
  );
  return [...ofRules, ...ofGuardrails].filter(({ name }) => name !== '*');
}

export function hasUncheckedToolNames(policy: Policy): boolean {
  return policy.declared_tools === null && toolsNamedBy(policy).length > 0;
}
