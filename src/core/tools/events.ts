import type { Approval } from '../approvals/approval.js';
import type { Audited, DenialFacts } from '../audit/event.js';
import type { Labels } from '../labels.js';
import type { RemovedTool, ToolUse, WithheldReply } from './tool-calls.js';

interface ToolFacts {
  readonly tools: readonly ToolUse[];
  readonly labels?: Labels;
  readonly parent?: string;
  readonly under?: readonly string[];
}

export type ToolsAllowed = Audited<
  'tool_call',
  'allowed',
  ToolFacts & {
    readonly approvals: readonly string[];
    /** The most operators that one of them needed, if more than one. */
    readonly approvers?: number;
    /** The caller was left to ask its own user, whose answer is not known. */
    readonly user_asked?: true;
    /** They are hosted tools that the provider has run, so nothing was left to decide. */
    readonly ran_at_provider?: true;
  }
>;

export interface ToolsDenied extends Audited<'tool_call', 'denied', DenialFacts & ToolFacts> {
  /** The approvals that the calls need, of which one is pending or denied. */
  readonly approvals?: readonly Approval[];
}

export type ToolsRemoved = Audited<'tool_offer', 'denied', { readonly tools: readonly RemovedTool[] }>;

export type ToolEvent =
  | ToolsAllowed
  | ToolsDenied
  | ToolsRemoved
  | { readonly type: 'reply_withheld'; readonly reply: WithheldReply }
  | { readonly type: 'reply_removed'; readonly id: string };
