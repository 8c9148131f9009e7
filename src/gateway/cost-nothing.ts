import { isMapping } from '../core/json.js';

const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
// Not every TLS error: a bad record can also come after the request was sent.
const FAILED_HANDSHAKE =
  /CERT|UNABLE_TO_(VERIFY|GET)|INVALID_(CA|PURPOSE)|HANDSHAKE|^ERR_SSL_.*PROTOCOL|WRONG_VERSION_NUMBER|UNRECOGNIZED_NAME|PACKET_LENGTH_TOO_LONG|KEY_TOO_SMALL|RENEGOTIATION_DISABLED|ALERT_(INTERNAL_ERROR|INSUFFICIENT_SECURITY|UNKNOWN_CA|ACCESS_DENIED)/;
// Node gives this the code of any other reset.
const CLOSED_IN_HANDSHAKE = 'before secure TLS connection was established';

function causesOf(error: unknown, depth = 5): Readonly<Record<string, unknown>>[] {
  return isMapping(error) && depth > 0 ? [error, ...causesOf(error.cause, depth - 1)] : [];
}

/** For an error of someone else's client, which does not say how far it got. */
function neverConnected(error: unknown): boolean {
  return causesOf(error).some(
    ({ code, syscall, message }) =>
      syscall === 'connect' ||
      UNREACHABLE.test(String(code)) ||
      FAILED_HANDSHAKE.test(String(code)) ||
      String(message).includes(CLOSED_IN_HANDSHAKE),
  );
}

/** Whether an error shows that the provider did no work: it answered with an error status, or was never reached. */
export function costNothing(error: unknown): boolean {
  return (
    neverConnected(error) ||
    causesOf(error).some(({ status, statusCode }) => Number(status ?? statusCode) >= 400)
  );
}
