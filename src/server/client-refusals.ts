// A refusal in the form that a coding agent shows, and retries only if that can help.
import { clearsByItself, clientOf } from '../gateway/clients.js';
import { failedResponse } from '../gateway/apis/openai/responses.js';
import type { HeaderMap } from '../gateway/provider.js';
import type { HttpReply } from './replies.js';

/** Any other client, and any reply that is no refusal of ours, is left as it is. */
export function forClient(path: string, requestHeaders: HeaderMap, reply: HttpReply): HttpReply {
  const { refusal, status, headers } = reply;
  const client = clientOf(requestHeaders);
  if (!client || !refusal || !('message' in refusal) || !path.includes('/v1/') || status === 426)
    return reply;
  const isFinal = !clearsByItself(refusal) || headers['x-should-retry'] === 'false';
  if (client === 'codex' && path.endsWith('/v1/responses')) {
    // Codex gives up on a 429, retries most other statuses, and shows the body of a 400 as raw JSON.
    if (!isFinal && status !== 429) return reply;
    // It reads how long to wait from these words of the message, and not from the header.
    const wait = headers['retry-after'] ? ` Please try again in ${headers['retry-after']}s.` : '';
    const body = failedResponse({ ...refusal, message: refusal.message + wait }, 0, isFinal);
    return { ...reply, status: 200, headers: { ...headers, 'content-type': 'text/event-stream' }, body };
  }
  if (!isFinal || client === 'opencode' || path.includes('/v1/models')) return reply;
  // On other statuses Claude Code sends the request again, with fewer features or with older models.
  return {
    ...reply,
    status: client === 'claude-code' ? 402 : 400,
    headers: { ...headers, 'x-should-retry': 'false' },
  };
}
