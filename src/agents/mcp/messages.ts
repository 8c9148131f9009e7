import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/client';
import { isMapping } from '../../core/json.js';

export const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest =>
  'method' in message && 'id' in message;

/** From the revision 2026-07-28 on there is no session, and each request says which revision it is in. */
export const isEnveloped = ({ params }: JSONRPCRequest): boolean =>
  params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined;

export function errorResponse(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code: ProtocolErrorCode.InternalError, message } };
}

/** The request that a message cancels. */
export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  const id = 'method' in message && message.method === 'notifications/cancelled' && message.params?.requestId;
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

interface ListedTool {
  readonly name: string;
  readonly inputSchema?: unknown;
}

/** The tools in an answer to `tools/list`. */
export function listedTools(message: JSONRPCMessage): ListedTool[] {
  const tools: unknown[] =
    'result' in message && Array.isArray(message.result.tools) ? message.result.tools : [];
  return tools.filter((tool): tool is ListedTool => isMapping(tool) && typeof tool.name === 'string');
}
