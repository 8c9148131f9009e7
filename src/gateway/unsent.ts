import { isMapping } from '../core/json.js';

// The last three mean that the TLS handshake failed.
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/;

function causesOf(error: unknown, depth = 5): Readonly<Record<string, unknown>>[] {
  return isMapping(error) && depth > 0 ? [error, ...causesOf(error.cause, depth - 1)] : [];
}

export function neverConnected(error: unknown): boolean {
  return causesOf(error).some(({ code }) => typeof code === 'string' && NEVER_CONNECTED.test(code));
}

/** Whether an error shows that the provider did no work: it answered with an error status, or was never reached. */
export function costNothing(error: unknown): boolean {
  return (
    neverConnected(error) ||
    causesOf(error).some(({ status, statusCode }) => Number(status ?? statusCode) >= 400)
  );
}
