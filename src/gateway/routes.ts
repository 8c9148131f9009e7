import type { Context } from '../engine/context.js';
import { countTokens } from './count-tokens.js';
import { anthropicMessages } from './apis/anthropic/messages.js';
import type { WireFormat } from './apis/api.js';
import { WIRE_FORMATS } from './apis/index.js';
import { openaiResponses } from './apis/openai/responses.js';
import type { Gateway, GatewayOutcome, GatewayRequest } from './gateway.js';
import { forward } from './pipeline.js';

interface GatewayRoute {
  readonly format: WireFormat;
  readonly serve: (context: Context, gateway: Gateway, request: GatewayRequest) => Promise<GatewayOutcome>;
}

/** What may be posted below `/v1`. */
export const GATEWAY_ROUTES: readonly GatewayRoute[] = [
  ...WIRE_FORMATS.map((format) => ({ format, serve: forward })),
  { format: { ...anthropicMessages, path: '/messages/count_tokens' }, serve: countTokens },
  { format: { ...openaiResponses, path: '/responses/input_tokens' }, serve: countTokens },
];
