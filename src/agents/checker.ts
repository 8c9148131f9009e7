import type { Outcome } from '../core/refusal.js';
import type { ToolCheckInput } from '../engine/tools/check.js';
import type { ToolNames } from '../engine/tools/denied.js';

/** Where tool calls are decided: in this process, or by a server. An outage throws. */
export interface ToolChecker {
  check(input: ToolCheckInput, signal: AbortSignal): Promise<Outcome<unknown>>;
  denied(input: ToolNames, signal: AbortSignal): Promise<Outcome<string[]>>;
}

/** What the model is told of a call that could not be decided. */
export function uncheckedMessage(cause: string): string {
  return `The tool did not run, because Holdpoint could not check it. Tell the user this: ${cause}`;
}
