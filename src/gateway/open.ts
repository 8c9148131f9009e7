import type { Environment } from '../app/configure.js';
import type { InFlight } from '../engine/in-flight.js';
import { httpProvider } from './http.js';
import { WIRES } from './formats/index.js';
import type { Gatehouse } from './exchange.js';

export interface OpenGatehouse extends Gatehouse {
  close(): Promise<void>;
}

/** Joins the gateway to the real wire formats and the HTTP client. */
export function openGatehouse(env: Environment, inFlight: InFlight): OpenGatehouse {
  const provider = httpProvider(env);
  return { gateway: { provider, inFlight, resting: new Map() }, wires: WIRES, close: () => provider.close() };
}
