import type { Json } from '../json.js';
import type { Labels } from '../labels.js';
import type { ArgumentField, ArgumentValue } from './arguments.js';
import type { CommandPattern, ShellLine } from './commands.js';
import { mayName, namesExactly, type ToolName } from './names.js';

/** From the weakest to the strongest. */
export const TOOL_DECISIONS = ['allow', 'ask', 'deny'] as const;
export type ToolDecision = (typeof TOOL_DECISIONS)[number];

export const DEFAULT_RULE = 'tools.default';
export const CONFIRMATIONS_RULE = 'guardrails.required_confirmations';

/** What a rule's expressions may read. */
export interface RuleInputs {
  readonly args: ReadonlyMap<string, ArgumentValue>;
  readonly tool: string;
  readonly labels: Labels;
  readonly key: string;
  /** In milliseconds since 1970. */
  readonly now: number;
}

export interface RuleExpression<T> {
  readonly source: string;
  /** Throws a `RuleError` when it cannot be evaluated. */
  readonly evaluate: (inputs: RuleInputs) => T;
}

export interface ToolRule {
  readonly name: string;
  /** `tools.rules.NAME` */
  readonly path: string;
  readonly tools: readonly string[];
  readonly args: readonly ArgumentField[];
  readonly when?: RuleExpression<boolean>;
  readonly after?: readonly string[];
  readonly runs?: readonly CommandPattern[];
  readonly more_than?: number;
  readonly per?: RuleExpression<string>;
  readonly decision: ToolDecision;
  readonly approvers: number;
  readonly message?: string;
}

export interface ToolPolicy {
  readonly default: ToolDecision;
  /** As the policy lists them. Their order decides nothing. */
  readonly rules: readonly ToolRule[];
  /** The arguments that the audit trail keeps. */
  readonly audit_arguments: readonly string[];
  /** The rules whose `tool` matches, sorted by name. */
  readonly rulesFor: (tool: ToolName) => readonly ToolRule[];
  /** Parses a shell line, or a program with its arguments. */
  readonly parseCommand: (command: Json) => ShellLine;
}

/** An allow takes a name only as written, and an ask or a deny takes any spelling of it. */
export function ruleNames({ decision }: ToolRule, patterns: readonly string[], tool: ToolName): boolean {
  return (decision === 'allow' ? namesExactly : mayName)(patterns, tool);
}

export function isUnconditional({ when, after, runs, more_than }: ToolRule): boolean {
  return (when ?? after ?? runs ?? more_than) === undefined;
}

/** Whether no call of this tool can pass. `confirmations` are the `required_confirmations` of the plan. */
export function isAlwaysDenied(
  policy: ToolPolicy,
  tool: ToolName,
  confirmations: readonly string[],
): boolean {
  const rules = policy.rulesFor(tool);
  if (rules.some((rule) => rule.decision === 'deny' && isUnconditional(rule))) return true;
  const mayPass = rules.some(({ decision }) => decision !== 'deny') || mayName(confirmations, tool);
  return policy.default === 'deny' && !mayPass;
}
