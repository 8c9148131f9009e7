import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/**
 * What becomes of a request: `lose request` closes both sides without passing it on, `lose answer` passes
 * it on and closes when the server answers, and `abandon` closes only the client's side.
 */
export type Mishap = 'lose request' | 'lose answer' | 'abandon';

/** A loopback proxy in front of the test server, which fails on demand. */
export async function startProxy(location: string) {
  const target = new URL(location);
  const sockets = new Set<Socket>();
  let planned: { text: string; mishap: Mishap; then?: () => unknown } | undefined;

  function track(socket: Socket): Socket {
    sockets.add(socket);
    return socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
  }

  const server = createServer({ noDelay: true }, (client) => {
    track(client);
    if (proxy.state === 'down') return client.destroy();
    const upstream = track(
      connect({ port: Number(target.port || 5432), host: target.hostname, noDelay: true }),
    );
    let struck: typeof planned;
    client.on('data', (data) => {
      if (proxy.state === 'silent') return;
      if (planned && data.includes(planned.text)) {
        [struck, planned] = [planned, undefined];
        proxy.mishaps++;
        if (struck.mishap !== 'lose answer') return client.destroy();
      }
      upstream.write(data);
    });
    upstream.on('data', async (data) => {
      if (!struck) return client.write(data);
      await struck.then?.();
      client.destroy();
    });
    client.on('close', () => struck?.mishap === 'abandon' || upstream.destroy());
    upstream.on('close', () => client.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = new URL(location);
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = {
    location: url.href,
    /** `down` hangs up on new connections; `silent` takes everything and answers nothing. */
    state: 'up' as 'up' | 'down' | 'silent',
    mishaps: 0,
    /** Strikes the next request that contains `text`. `then` runs before a lost answer's connection closes. */
    failAt(text: string, mishap: Mishap, then?: () => unknown): void {
      planned = { text, mishap, then };
    },
    async close(): Promise<void> {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return proxy;
}
