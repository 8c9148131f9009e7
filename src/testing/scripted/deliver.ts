import type { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import type { Rendered } from './render.js';
import type { ScriptedReply } from './reply.js';

async function write(response: ServerResponse, bytes: Buffer, packetBytes = bytes.length): Promise<void> {
  const size = Math.max(1, packetBytes);
  for (let at = 0; at < bytes.length && !response.destroyed; at += size) {
    await new Promise((resolve) => response.write(bytes.subarray(at, at + size), resolve));
    // Lets a reader in this process take each packet before the next one joins it.
    await setImmediate();
  }
}

/** Sends a reply with the script's pauses and packet size. Says `cut` where the script ends it early. */
export async function deliver(
  response: ServerResponse,
  { status, contentType, halves }: Rendered,
  reply: ScriptedReply,
): Promise<'sent' | 'cut'> {
  if (reply.pause?.at === 'start') await reply.pause.until;
  if (reply.cut === 'start') return 'cut';
  response.writeHead(status, { 'content-type': contentType, ...reply.headers });
  await write(response, halves[0], reply.packetBytes);
  if (reply.pause?.at === 'middle') await reply.pause.until;
  if (reply.cut === 'middle') return 'cut';
  if (reply.packetBytes === undefined) response.write(halves[1]);
  else await write(response, halves[1], reply.packetBytes);
  response.end();
  return 'sent';
}
