// A policy that declares no tools may misspell one, and its rule then guards nothing. Traffic shows the real names.
import type { Policy } from '../core/policy.js';
import { nearMiss } from '../core/suggest.js';
import { type NamedTool, patternsLike, toolsNamedBy } from '../core/tools/named.js';
import { spellingsOf, type ToolName } from '../core/tools/names.js';
import { takesName } from '../core/tools/rules.js';

// Names come from callers, so both their number and their length are bounded.
const MOST_NAMES = 2000;
const LONGEST_NAME = 128;

interface Watch {
  readonly named: readonly NamedTool[];
  /** Those that no offered tool has matched, and that have not been reported. */
  readonly unmatched: Set<NamedTool>;
  readonly seen: Set<string>;
}

const watches = new WeakMap<Policy, Watch>();

function watchOf(policy: Policy): Watch {
  const named = policy.declared_tools ? [] : toolsNamedBy(policy);
  const watch = { named, unmatched: new Set(named), seen: new Set<string>() };
  watches.set(policy, watch);
  return watch;
}

const takes = ({ effect, name }: NamedTool, tool: ToolName): boolean => takesName(effect, [name], tool);

function isNear({ name }: NamedTool, tool: ToolName): boolean {
  const candidates = spellingsOf(tool).flatMap((spelling) => patternsLike(name, spelling));
  return nearMiss(name, candidates) !== undefined;
}

/** A sentence for each name in the policy that is nearly that of an offered tool. Each is given once for a policy. */
export function nearMissesIn(policy: Policy, offered: () => readonly ToolName[]): string[] {
  const { named, unmatched, seen } = watches.get(policy) ?? watchOf(policy);
  if (unmatched.size === 0 || seen.size === MOST_NAMES) return [];
  const fresh = offered().filter(
    ({ name }) => name.length <= LONGEST_NAME && seen.size < MOST_NAMES && !seen.has(name) && seen.add(name),
  );
  if (fresh.length === 0) return [];

  const sentences: string[] = [];
  for (const suspect of unmatched) {
    // A tool that the same rule names, such as get_users beside get_user, is not what this name meant.
    const isMeant = (tool: ToolName): boolean =>
      isNear(suspect, tool) && !named.some((other) => other.path === suspect.path && takes(other, tool));
    const isMatched = fresh.some((tool) => takes(suspect, tool));
    const meant = isMatched ? undefined : fresh.find(isMeant);
    if (isMatched || meant) unmatched.delete(suspect);
    if (meant)
      sentences.push(
        `${suspect.path} names the tool "${suspect.name}", which no agent has been seen to have, but one has ${JSON.stringify(meant.name)}. If that is meant, correct the name. With tools.declared, "holdpoint check" finds such slips.`,
      );
  }
  return sentences;
}
