import type { AddressInfo } from 'node:net';
import { describeError } from '../core/errors.js';
import { sweep } from '../engine/sweep.js';
import { createApp, type ServerParts } from './app.js';

export interface Listening {
  /** Such as `http://127.0.0.1:4100`. */
  readonly url: string;
  /** Takes no new request, and waits for the running ones to finish and settle. */
  close(): Promise<void>;
  /** Hangs up on every running call, each of which is then charged its hold. */
  hangUp(): void;
}

const SWEEP_MILLISECONDS = 5000;

export async function listen(parts: ServerParts, host: string, port: number): Promise<Listening> {
  const app = createApp(parts);
  await app.listen({ host, port });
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
      clearInterval(sweeper);
      // A connection that is busy now would otherwise be kept alive for a next request after its reply.
      const reaper = setInterval(() => app.server.closeIdleConnections(), 20);
      await app.close().finally(() => clearInterval(reaper));
      await inFlight.drained();
    },
    hangUp: () => app.server.closeAllConnections(),
  };
}
