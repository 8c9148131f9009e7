import type { Connection } from '../doors.js';

export interface Question {
  model: string;
  /** Offer the model the tools in `TOOL_NAMES`. */
  tools?: boolean;
  signal?: AbortSignal;
  onText?: (delta: string) => void;
}

/** A reply, as the client understood it. */
export interface Heard {
  text: string;
  tools: { name: string; arguments: unknown }[];
  outputTokens: number | undefined;
}

/** What a program can read from an error that the client threw. */
export interface Failure {
  message: string;
  status?: number;
  code?: string;
  approvalId?: string;
  retryAfter?: string;
}

/** One way of asking for a chat reply with one real client. */
export interface Caller {
  name: string;
  api: 'openai' | 'anthropic';
  streams: boolean;
  /** Of a stream's error event, this client may keep only the message. */
  trimsStreamErrors?: boolean;
  ask(connection: Connection, question: Question): Promise<Heard>;
  /** Fails unless `error` is of the client's own type for its status. */
  read(error: unknown): Failure;
}

export const PROMPT = 'Where is my order?';
export const MAX_TOKENS = 1000;
export const TOOL_NAMES = ['find_order', 'issue_refund'];
export const PARAMETERS = { type: 'object' as const, properties: {} };

/** The official SDKs share these names. An error in a stream has no status, and is an `APIError`. */
export function errorClass(status: number | undefined): string {
  const classes: Record<number, string> = {
    400: 'BadRequestError',
    401: 'AuthenticationError',
    403: 'PermissionDeniedError',
    404: 'NotFoundError',
    422: 'UnprocessableEntityError',
    429: 'RateLimitError',
  };
  return classes[status ?? 0] ?? 'APIError';
}
