// A client on bare sockets, so that the gateway is what sets the pace, and the bodies that it sends.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { inRepository } from './setup.js';
import { onMessages } from './traffic.js';

export const chatBody = (fields, messages = [{ role: 'user', content: 'A question. '.repeat(80) }]) =>
  Buffer.from(JSON.stringify({ model: 'auto', max_tokens: 100, ...fields, messages }));

/** A connection. `post` gives a reply's status once it is whole, and `send` also insists on a finished answer, and gives its start. */
export async function openClient({ port, headers }, plan) {
  const all = {
    host: '127.0.0.1',
    'content-type': 'application/json',
    ...(plan && { 'x-holdpoint-plan': plan }),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const head = `POST /v1/chat/completions HTTP/1.1\r\n${lines.join('')}`;
  const socket = connect({ port, host: '127.0.0.1', noDelay: true });
  await once(socket, 'connect');
  let current;
  socket.on('error', () => undefined).on('close', () => current?.({ status: 0, start: 'It hung up.' }));
  onMessages(socket, (reply) => current({ ...reply, status: Number(reply.start.slice(9, 12)) }));
  const post = (body, length = body.length) =>
    new Promise((resolve) => {
      current = resolve;
      socket.cork();
      socket.write(`${head}content-length: ${length}\r\n\r\n`);
      socket.write(body);
      socket.uncork();
    });
  async function send(body) {
    const { status, start, end } = await post(body);
    if (status !== 200 || !end.includes('"stop"')) throw new Error(`A call failed: ${start}`);
    return start;
  }
  return { socket, post, send, close: () => socket.destroy() };
}

let source;

/** Messages of about this many bytes in all, cut at random from Holdpoint's own source, as a coding agent would send. */
export function messagesOf(bytes) {
  const folder = inRepository('src');
  source ??= readdirSync(folder, { recursive: true })
    .flatMap((name) => (name.endsWith('.ts') ? readFileSync(`${folder}/${name}`, 'utf8') : []))
    .join('');
  const count = Math.ceil(bytes / 2000);
  const letters = Math.round((bytes / count) * 0.94);
  return Array.from({ length: count }, (_, index) => {
    const from = Math.floor(Math.random() * (source.length - letters));
    // Real histories have some letters outside Latin-1, which make Node's text twice as wide.
    const content = (index % 10 === 0 ? '→ ' : '') + source.slice(from, from + letters).toWellFormed();
    return { role: index % 2 === 0 ? 'user' : 'assistant', content };
  });
}
