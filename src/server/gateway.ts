import { amend } from '../core/amend.js';
import { utf8 } from '../text/json.js';
import type { Policy } from '../core/policy.js';
import type { Context } from '../engine/context.js';
import type { Gatehouse, GatewayRequest } from '../gateway/exchange.js';
import { forward } from '../gateway/forward.js';
import { jsonReply, refusalReply, type Reply } from './replies.js';

/** Header values arrive as single bytes. Most clients mean UTF-8 by them, and the rest Latin-1. */
function headerText(value: string | undefined): string | undefined {
  if (value === undefined || !/[^ -~]/.test(value)) return value;
  try {
    return utf8.decode(Buffer.from(value, 'latin1'));
  } catch {
    return value;
  }
}

/** One call, from its HTTP parts. A header wins over the same name in `request`. */
export async function answerCall(
  context: Context,
  { gateway, wires }: Gatehouse,
  request: GatewayRequest,
): Promise<Reply> {
  const { headers } = request;
  const outcome = await gateway.inFlight.track(
    forward(
      context,
      gateway,
      amend(request, {
        plan: headerText(headers['x-holdpoint-plan']) ?? request.plan,
        parent: headerText(headers['x-holdpoint-parent-plan']) ?? request.parent,
        session_id: headerText(headers['x-holdpoint-session']) ?? request.session_id,
        retry: Number(headers['x-stainless-retry-count']) > 0,
      }),
    ),
  );
  return outcome.ok ? outcome.value : refusalReply(wires, request.format.api, outcome.error);
}

/** What `model` may be, with the fields that the clients of both APIs expect. */
export function listModels({ models, routing }: Policy): Reply {
  const named = models.declared.flatMap((id) => {
    const owner = models.find(id)?.provider;
    return owner ? { id, owner } : [];
  });
  const auto = routing.tiers.has('default') || routing.default_model !== null ? ['auto'] : [];
  const routed = [...auto, ...[...routing.tiers.keys()].map((tier) => `tier:${tier}`)].map((id) => ({
    id,
    owner: 'holdpoint',
  }));
  const data = [...named, ...routed].map(({ id, owner }) => ({
    id,
    object: 'model',
    created: 0,
    owned_by: owner,
    type: 'model',
    display_name: id,
    created_at: '1970-01-01T00:00:00Z',
  }));
  return jsonReply({
    object: 'list',
    data,
    has_more: false,
    first_id: data[0]?.id ?? null,
    last_id: data.at(-1)?.id ?? null,
  });
}
