// A refusal in the form that a coding agent shows, and retries only if that can help.
import { clearsByItself } from '../gateway/apis/errors.js';
import { clientOf } from '../gateway/clients.js';
import type { HeaderMap } from '../gateway/provider.js';
import { routeAt } from '../gateway/routes.js';
import type { HttpReply } from './replies.js';

/** Any other client, and any reply that is no refusal of ours, is left as it is. */
export function forClient(path: string, requestHeaders: HeaderMap, reply: HttpReply): HttpReply {
  const { refusal, status, headers } = reply;
  const client = refusal && clientOf(requestHeaders);
  if (!client || !('message' in refusal) || !path.includes('/v1/') || status === 426) return reply;
  const isFinal = !clearsByItself(refusal) || headers['x-should-retry'] === 'false';
  const form = { client, status, isFinal, retryAfter: headers['retry-after'] };
  const body = routeAt(path)?.refusalStream?.(refusal, form);
  if (body)
    return { ...reply, status: 200, headers: { ...headers, 'content-type': 'text/event-stream' }, body };
  if (!isFinal || client === 'opencode' || path.includes('/v1/models')) return reply;
  // On other statuses Claude Code sends the request again, with fewer features or with older models.
  return {
    ...reply,
    status: client === 'claude-code' ? 402 : 400,
    headers: { ...headers, 'x-should-retry': 'false' },
  };
}
