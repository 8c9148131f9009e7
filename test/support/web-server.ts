import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { TestContext } from 'node:test';

export type Answer = (response: ServerResponse) => unknown;

export const answersWith =
  (status: number, body = ''): Answer =>
  (response) =>
    response.writeHead(status).end(body);
export const hangsUpAtOnce: Answer = (response) => response.destroy();
export const hangsUpHalfway: Answer = (response) => response.write('{', () => response.destroy());
export const stallsHalfway: Answer = (response) => response.write('{');

/** A server on loopback that treats every request alike, until the test ends. */
export async function startWebServer(test: TestContext, answer: Answer) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
