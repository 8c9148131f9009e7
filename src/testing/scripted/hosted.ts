// A provider runs a hosted tool only if the request offers it, and asks first if the request says so.
import { prefixOfServer } from '../../core/tools/names.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../../gateway/apis/common/fields.js';
import { hostedName } from '../../gateway/apis/common/hosted-names.js';
import type { FilledReply } from './format.js';

type Wanted = FilledReply['hosted'][number];

function offerOf(
  { tools }: JsonFields,
  { name }: Wanted,
): { offer?: JsonFields; server?: string; tool: string } {
  for (const offer of itemsOf(tools)) {
    const server = textIn(offer.server_label ?? offer.mcp_server_name);
    const prefix = prefixOfServer(server);
    if (server && name.startsWith(prefix)) return { offer, server, tool: name.slice(prefix.length) };
    if (hostedName(textIn(offer.type)).name === name) return { offer, tool: name };
  }
  return { tool: name };
}

/** The calls that the request approves and that have not been made. */
function approvedCalls({ request, serial }: FilledReply): JsonFields[] {
  const input = itemsOf(request.input);
  const has = (id: unknown, test: (item: JsonFields) => unknown): boolean =>
    input.some((item) => item.approval_request_id === id && test(item));
  return input
    .filter(
      ({ id }) => id && has(id, ({ approve }) => approve) && !has(id, ({ type }) => type === 'mcp_call'),
    )
    .map((ask, index) => ({
      ...ask,
      type: 'mcp_call',
      id: `mcp_${serial}_${index}`,
      approval_request_id: ask.id,
      output: 'Done.',
    }));
}

/** The output items of a response. */
export function hostedItems(answer: FilledReply): JsonFields[] {
  const wanted = answer.hosted.flatMap(({ id, ...call }): JsonFields[] => {
    const { offer, server, tool } = offerOf(answer.request, { id, ...call });
    if (!offer) return [];
    if (!server)
      return [
        { id, type: `${textIn(offer.type)}_call`, status: 'completed', action: JSON.parse(call.arguments) },
      ];
    const made = offer.require_approval === 'never' ? { type: 'mcp_call', output: 'Done.' } : {};
    return [
      {
        id,
        type: 'mcp_approval_request',
        server_label: server,
        name: tool,
        arguments: call.arguments,
        ...made,
      },
    ];
  });
  return [...approvedCalls(answer), ...wanted];
}

/** The content blocks of a message. */
export function hostedBlocks({ request, hosted }: FilledReply): JsonFields[] {
  return hosted.flatMap((call): JsonFields[] => {
    const { offer, server, tool } = offerOf(request, call);
    const enabled =
      fieldsOf(fieldsOf(offer?.configs)[tool]).enabled ?? fieldsOf(offer?.default_config).enabled;
    if (!offer || enabled === false) return [];
    const kind = server ? { type: 'mcp_tool_use', server_name: server } : { type: 'server_tool_use' };
    return [{ ...kind, id: call.id, name: tool, input: JSON.parse(call.arguments) }];
  });
}
