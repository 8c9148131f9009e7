import type { ToolName } from './names.js';

export interface UsedTool extends ToolName {
  readonly calls: number;
  /** The calls may have been those of another run. They count against a call, and never for it. */
  readonly doubtful?: true;
}

/** The tools that were allowed anywhere in a tree of plans. Its root keeps it, whatever the rules were then. */
export interface ToolHistory {
  readonly tools: readonly UsedTool[];
  /** There were more names than it keeps, so any other tool may have been used. */
  readonly overflowed?: boolean;
}

/** A call in a model's reply that was allowed and counted, and has not yet been checked at the tool. */
export interface ClearedCall extends ToolName {
  readonly id: string;
  /** The rules that applied to it. */
  readonly rules: readonly string[];
  /** Operators granted it. */
  readonly approved?: boolean;
}

/** How many calls a rule has counted, for one value of its `per` or else for one tree of plans. */
export interface ToolCount {
  readonly id: string;
  readonly calls: number;
}

export const NO_HISTORY: ToolHistory = { tools: [] };

// Names come from callers, and the plan is written with every call.
const MOST_NAMES = 256;

export function remember(history: ToolHistory, { name, aliases, toolset }: ToolName, calls = 1): ToolHistory {
  const { tools } = history;
  const known = tools.find(
    (tool) => tool.name === name && tool.toolset === toolset && String(tool.aliases) === String(aliases),
  );
  if (known)
    return {
      ...history,
      tools: tools.with(tools.indexOf(known), { name, aliases, toolset, calls: known.calls + calls }),
    };
  return tools.length < MOST_NAMES
    ? { tools: [...tools, { name, aliases, toolset, calls }] }
    : { tools, overflowed: true };
}

/** One remembered call turns out to have a second name: Codex's hook says `Bash` for `exec_command`. */
export function addAlias(history: ToolHistory, tool: ToolName, alias: string): ToolHistory {
  if (alias === tool.name || history.overflowed) return history;
  return remember(remember(history, tool, -1), { ...tool, aliases: [...(tool.aliases ?? []), alias] });
}

/** Enough of a plan's latest tool calls to see them go round. */
export interface Cycles {
  /** The starts of their fingerprints, the latest first. */
  readonly recent: readonly string[];
  /** For each length of round, how many calls in a row were the same as the call one round earlier. */
  readonly echoes: readonly number[];
}

const ROUND_LENGTHS = [2, 3, 4];

function followCycles(cycles: Cycles | undefined, fingerprint: string): Cycles {
  const { recent = [], echoes = [] } = cycles ?? {};
  const call = fingerprint.slice(0, 16);
  return {
    recent: [call, ...recent].slice(0, Math.max(...ROUND_LENGTHS)),
    echoes: ROUND_LENGTHS.map((length, index) =>
      recent[length - 1] === call ? (echoes[index] ?? 0) + 1 : 0,
    ),
  };
}

/** How many whole rounds in a row were the same. One call over and over is a repeat, and no round. */
export function roundsOf(cycles: Cycles | undefined): number {
  const { recent = [], echoes = [] } = cycles ?? {};
  const rounds = ROUND_LENGTHS.map((length, index) =>
    new Set(recent.slice(0, length)).size > 1 ? 1 + Math.floor((echoes[index] ?? 0) / length) : 0,
  );
  return Math.max(...rounds);
}

/** How a plan's latest tool calls repeat themselves. */
export interface Loops {
  /** The latest tool call, and how many times in a row it has been made. */
  readonly streak?: { readonly fingerprint: string; readonly count: number };
  readonly cycles?: Cycles;
}

export function followLoops({ streak, cycles }: Loops, fingerprint: string): Loops {
  const count = streak?.fingerprint === fingerprint ? streak.count + 1 : 1;
  return { streak: { fingerprint, count }, cycles: followCycles(cycles, fingerprint) };
}
