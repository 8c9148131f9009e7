import type { IncomingMessage } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { describeError } from '../core/errors.js';
import { settleOverdue, sweep } from '../engine/calls/holds.js';
import { createApp, type ServerParts } from './app.js';

export interface Listening {
  /** Such as `http://127.0.0.1:4100`. */
  readonly url: string;
  /** Takes no new request, and waits for the running ones to finish and settle. After the grace period it hangs up on them. */
  close(): Promise<void>;
  /** Closes the connection of every running call, each of which is then charged an estimate. */
  hangUp(): void;
}

const SWEEP_MILLISECONDS = 5000;
// Supervisors commonly kill after 30 seconds, and the calls that are cut off must still be settled.
const GRACE_SECONDS = 25;

export async function listen(
  parts: ServerParts,
  host: string,
  port: number,
  graceSeconds = GRACE_SECONDS,
): Promise<Listening> {
  const app = createApp(parts);
  // Node does not count a connection that has sent no request as idle, and would wait for it for ever.
  const silent = new Set<Socket>();
  app.server.on('connection', (socket: Socket) =>
    silent.add(socket.once('close', () => silent.delete(socket))),
  );
  app.server.on('request', ({ socket }: IncomingMessage) => silent.delete(socket));
  function closeIdle(): void {
    app.server.closeIdleConnections();
    for (const socket of silent) socket.destroy();
  }
  await app.listen({ host, port });
  app.server.on('error', (error) =>
    parts.log.error({ error: describeError(error) }, 'a connection was not accepted'),
  );
  const { inFlight } = parts.gateway;
  let sweeping: Promise<void> | undefined;
  const sweeper = setInterval(() => {
    sweeping ??= inFlight
      .track(sweep(parts.context()))
      .catch((error: unknown) =>
        parts.log.warn({ error: describeError(error) }, 'expired holds could not be charged'),
      )
      .finally(() => (sweeping = undefined));
  }, SWEEP_MILLISECONDS).unref();

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
    async close() {
      const graceEnds = performance.now() + graceSeconds * 1000;
      clearInterval(sweeper);
      inFlight.endWaits();
      // A connection that is busy now would otherwise be kept alive for a next request after its reply.
      const reaper = setInterval(closeIdle, 20);
      const grace = setTimeout(() => {
        parts.log.warn(
          { seconds: graceSeconds },
          'the grace period is over, so the open requests are cut off',
        );
        app.server.closeAllConnections();
      }, graceSeconds * 1000);
      await app.close().finally(() => {
        clearInterval(reaper);
        clearTimeout(grace);
      });
      await inFlight.drained();
      const unsettled = await settleOverdue(parts.context().store, graceEnds - performance.now());
      if (unsettled > 0)
        parts.log.error(
          { calls: unsettled },
          'the store is away, so these calls will be charged their holds',
        );
    },
    hangUp: () => app.server.closeAllConnections(),
  };
}
