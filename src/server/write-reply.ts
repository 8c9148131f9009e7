import type { ServerResponse } from 'node:http';
import { type Reply, STALL_MILLISECONDS } from './replies.js';

function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const stalled = setTimeout(() => response.destroy(), STALL_MILLISECONDS);
    function done(): void {
      clearTimeout(stalled);
      response.off('drain', done).off('close', done);
      resolve();
    }
    response.on('drain', done).on('close', done);
  });
}

/** Writes a reply, taking each part of a stream only when the client has room for it. */
export async function writeReply(response: ServerResponse, { status, headers, body }: Reply): Promise<void> {
  if (typeof body === 'string') {
    response
      .writeHead(status, status === 204 ? headers : { 'content-length': Buffer.byteLength(body), ...headers })
      .end(body);
    return;
  }
  // The second header keeps nginx from gathering the stream up.
  response.writeHead(status, { 'cache-control': 'no-cache', 'x-accel-buffering': 'no', ...headers });
  // The headers go out with the first event, unless that is a tool call, which waits.
  const flush = setImmediate(() => response.flushHeaders());
  for await (const part of body) {
    clearImmediate(flush);
    if (response.destroyed) return;
    if (!response.write(part)) await drained(response);
  }
  response.end();
}
