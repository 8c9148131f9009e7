import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Delivery {
  /** The path that it was sent to. */
  readonly receiver: string;
  readonly id: string;
  readonly body: string;
  readonly conduct: 'takes' | 'fails' | 'hangs';
}

/** Receives webhooks on loopback, and records every attempt with what it did about it. */
export async function startReceiver(conductFor: (id: string) => Delivery['conduct']) {
  const record: Delivery[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    // Its sender was killed half way through it.
    if (body === undefined) return;
    const id = String(request.headers['webhook-id']);
    const conduct = conductFor(id);
    record.push({ receiver: request.url, id, body, conduct });
    if (conduct !== 'hangs') response.writeHead(conduct === 'takes' ? 204 : 503).end();
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    record,
    close(): void {
      server.close().closeAllConnections();
    },
  };
}
