// Under tool rules, the provider must ask before each call to a hosted MCP server. Where the client did not want to be
// asked, the gateway answers in its place.
import { isMapping } from '../../../core/json.js';
import { prefixOfServer } from '../../../core/tools/names.js';
import type { AllowedAsk } from '../../../core/tools/asks.js';
import type { RequestedTool } from '../../../core/tools/tool-calls.js';
import type { Asking } from '../api.js';
import { edited } from '../common/body-edits.js';
import { countIn, fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import type { HostedPart } from '../common/hosted-offer.js';
import type { JsonBody } from '../common/json-body.js';
import { offeredTools } from '../common/offered-tools.js';
import { JoinedResponse } from './joined-response.js';
import { callsIn, isAsk, isToolCall, nameOf, threadOf, toolOf } from './response-items.js';

const serversIn = (fields: JsonFields): JsonFields[] =>
  offeredTools(fields).filter(({ type }) => type === 'mcp');

export const askingServers = (fields: JsonFields): HostedPart[] =>
  serversIn(fields).map((given) => ({
    given,
    tools: [],
    revised: () => (given.require_approval === 'always' ? given : { ...given, require_approval: 'always' }),
  }));

/** Whether the client let this tool run unasked. `items` may have the server's list of its tools. */
function runsUnasked(server: JsonFields, name: string, items: readonly JsonFields[]): boolean {
  const { server_label, require_approval } = server;
  const prefix = prefixOfServer(textIn(server_label));
  if (!name.startsWith(prefix)) return false;
  const tool = name.slice(prefix.length);
  function selects(filter: unknown): boolean {
    const { tool_names, read_only } = fieldsOf(filter);
    const listed = items
      .flatMap((item) => (item.server_label === server_label ? itemsOf(item.tools) : []))
      .find((each) => each.name === tool);
    const isNamed = Array.isArray(tool_names) ? tool_names.includes(tool) : typeof read_only === 'boolean';
    return (
      isNamed && (typeof read_only !== 'boolean' || fieldsOf(listed?.annotations).read_only === read_only)
    );
  }
  const { never, always } = fieldsOf(require_approval);
  return require_approval === 'never' || (selects(never) && !selects(always));
}

const approvalOf = (id: unknown): JsonFields => ({
  type: 'mcp_approval_response',
  approval_request_id: id,
  approve: true,
});

const isAnswer = ({ type }: JsonFields): boolean => type === 'mcp_approval_response';

/** An approval that its call follows is only history. */
function approvalsIn(input: readonly JsonFields[]): Asking['approvals'] {
  const open = new Map<unknown, RequestedTool[]>();
  for (const item of input) {
    if (isAnswer(item) && item.approve !== false) open.set(item.approval_request_id, []);
    else if (item.type === 'mcp_call') open.delete(item.approval_request_id);
  }
  for (const item of input.filter(isAsk)) open.get(item.id)?.push(toolOf(item));
  return Array.from(open, ([id, calls]) => ({ id: textIn(id), calls }));
}

/** A provider that stores nothing cannot take back reasoning that it has only named. */
const canBeSentBack = (item: JsonFields, { store }: JsonFields): boolean =>
  item.type !== 'reasoning' || store !== false || Boolean(item.encrypted_content);

/** A choice that forces a call would force another in every round. */
function unforced(choice: unknown): unknown {
  return isMapping(choice) && choice.type === 'allowed_tools' ? { ...choice, mode: 'auto' } : undefined;
}

// OpenAI refuses a lower `max_output_tokens`.
const LEAST_OUTPUT_TOKENS = 16;

/** What these responses have left of each limit that the request sets. */
function limitsAfter(
  fields: JsonFields,
  responses: readonly JsonFields[],
): { max_tool_calls?: number; max_output_tokens?: number } {
  const [calls, tokens] = [countIn(fields.max_tool_calls), countIn(fields.max_output_tokens)];
  const left = (limit: number, usedBy: (response: JsonFields) => number): number =>
    responses.reduce((rest, response) => rest - usedBy(response), limit);
  return {
    ...(calls !== undefined && {
      max_tool_calls: left(calls, ({ output }) => callsIn(itemsOf(output), {}).ran.length),
    }),
    ...(tokens !== undefined && {
      max_output_tokens: left(tokens, ({ usage }) => countIn(fieldsOf(usage).output_tokens) ?? 0),
    }),
  };
}

export function askingIn(body: JsonBody): Asking | undefined {
  const { fields } = body;
  const servers = serversIn(fields);
  const input =
    typeof fields.input === 'string' ? [{ role: 'user', content: fields.input }] : itemsOf(fields.input);
  if (servers.length === 0 && !input.some(isAnswer)) return undefined;

  const isOurs = (name: string, items: readonly JsonFields[]): boolean =>
    servers.some((server) => runsUnasked(server, name, items));

  function withOwed(asks: readonly AllowedAsk[]): Uint8Array | undefined {
    const thread = threadOf(fields.conversation, fields.previous_response_id);
    const answered = new Set(input.map(({ approval_request_id }) => approval_request_id));
    const open = [
      ...asks.filter(({ reply, ran_as }) => thread !== undefined && reply === thread && ran_as === undefined),
      ...input.filter(isAsk).map((item) => ({ id: item.id, name: nameOf(item) })),
    ].filter(({ id, name }) => !answered.has(id) && isOurs(name, input));
    const ids = new Set(open.map(({ id }) => id));
    return ids.size > 0 ? edited(body, { input: [...input, ...Array.from(ids, approvalOf)] }) : undefined;
  }

  function after(responses: readonly JsonFields[]): Uint8Array | undefined {
    const outputs = responses.map(({ output }) => itemsOf(output));
    const answers = (output: readonly JsonFields[]): JsonFields[] =>
      output.filter(isAsk).map(({ id }) => approvalOf(id));
    const rounds = outputs.flatMap((output) => [
      ...output.filter((item) => canBeSentBack(item, fields)),
      ...answers(output),
    ]);
    // A conversation has kept all the rest.
    const items = fields.conversation ? answers(outputs.at(-1) ?? []) : [...input, ...rounds];
    return edited(body, {
      input: items,
      tool_choice: unforced(fields.tool_choice),
      ...limitsAfter(fields, responses),
    });
  }

  /**
   * A reply that also waits for the client goes to it, as does one whose asks do not fit in the client's limits. What
   * it leaves unanswered is owed in its next request.
   */
  function waitsOnlyForUs(responses: readonly JsonFields[]): boolean {
    const { output, status = 'completed' } = responses.at(-1) ?? {};
    const calls = itemsOf(output).filter(isToolCall);
    const items = [...input, ...responses.flatMap((response) => itemsOf(response.output))];
    const { max_tool_calls = Infinity, max_output_tokens = Infinity } = limitsAfter(fields, responses);
    return (
      status === 'completed' &&
      calls.length > 0 &&
      calls.length <= max_tool_calls &&
      max_output_tokens >= LEAST_OUTPUT_TOKENS &&
      calls.every((call) => isAsk(call) && isOurs(nameOf(call), items))
    );
  }

  return {
    approvals: approvalsIn(input),
    mentions: (id) => input.some((item) => item.id === id),
    withOwed,
    after,
    join: servers.some(({ require_approval }) => (require_approval ?? 'always') !== 'always')
      ? (earlier) => new JoinedResponse(waitsOnlyForUs, earlier)
      : undefined,
  };
}
