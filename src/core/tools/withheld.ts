import type { Json } from '../json.js';

export interface RequestedTool {
  readonly name: string;
  readonly arguments: Json;
  /** Other names that a client might read it as. */
  readonly aliases?: readonly string[];
}

/** A reply that is paid for, and waits for the approval of its tool calls. Its id starts with the request's hash. */
export interface WithheldReply {
  readonly id: string;
  readonly plan: string;
  readonly tools: readonly RequestedTool[];
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly approvals: readonly string[];
  /** When the first of its approvals expires. */
  readonly expires_at: number;
}
