import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';

export interface ScriptedRequest {
  /** As it was sent, from `/v1` on. */
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** The parsed JSON or a form's text fields; undefined when it is neither. */
  body: unknown;
  /** The client hung up before the reply's end. */
  cancelled: boolean;
}

export async function parseBody(bytes: Buffer, contentType = ''): Promise<unknown> {
  if (!contentType.startsWith('multipart/')) return JSON.parse(bytes.toString());
  const form = await new Response(bytes, { headers: { 'content-type': contentType } }).formData();
  return Object.fromEntries([...form].filter(([, value]) => typeof value === 'string'));
}

export async function readRequest(incoming: IncomingMessage): Promise<ScriptedRequest> {
  const { url: path = '', headers } = incoming;
  const bytes = await buffer(incoming);
  const body = await parseBody(bytes, headers['content-type']).catch(() => undefined);
  return { path, headers, text: bytes.toString(), body, cancelled: false };
}
