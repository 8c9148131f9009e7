// A provider and a client on bare sockets, so that the gateway between them is what sets the pace.
import { once } from 'node:events';
import { openSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { openHoldpoint } from '../../dist/index.js';
import { addHistory, CLI, newFolder, policyAt, startProgram } from './setup.js';

const usage = { prompt_tokens: 250, completion_tokens: 20, total_tokens: 270 };
const choice = {
  index: 0,
  message: { role: 'assistant', content: 'Here is the answer.' },
  finish_reason: 'stop',
};
const REPLY = JSON.stringify({
  id: 'r',
  object: 'chat.completion',
  created: 1,
  model: 'model-0',
  choices: [choice],
  usage,
});
const chunked = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const WORD = chunked(event({ choices: [{ index: 0, delta: { content: 'word ' } }] }));
const END = `${chunked(`${event({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] })}${event({ choices: [], usage })}data: [DONE]\n\n`)}0\r\n\r\n`;

export const STREAM_SECONDS = 4;

function isWhole(message) {
  const headEnd = message.indexOf('\r\n\r\n');
  if (headEnd < 0) return false;
  const length = /content-length: (\d+)/i.exec(message.slice(0, headEnd))?.[1];
  return length === undefined
    ? message.endsWith('0\r\n\r\n')
    : message.length >= headEnd + 4 + Number(length);
}

function stream(socket) {
  socket.write(
    `HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n${WORD}`,
  );
  let left = STREAM_SECONDS;
  const timer = setInterval(
    () => (--left > 0 ? socket.write(WORD) : (clearInterval(timer), socket.write(END))),
    1000,
  );
}

/** It answers at once. A stream has its first word at once, and then one each second. */
export async function startProvider() {
  const server = createServer({ noDelay: true }, (socket) => {
    let request = '';
    socket
      .unref()
      .setEncoding('latin1')
      .on('error', () => undefined);
    socket.on('data', (text) => {
      if (!isWhole((request += text))) return;
      if (request.includes('"stream":true')) stream(socket);
      else
        socket.write(
          `HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: ${REPLY.length}\r\n\r\n${REPLY}`,
        );
      request = '';
    });
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** A connection whose `send` resolves once the whole reply has come. */
export async function openClient({ port, headers = {} }, plan, extra = {}) {
  const body = JSON.stringify({
    model: 'auto',
    max_tokens: 100,
    ...extra,
    messages: [{ role: 'user', content: 'A question. '.repeat(80) }],
  });
  const all = {
    host: '127.0.0.1',
    'content-type': 'application/json',
    'content-length': body.length,
    'x-holdpoint-plan': plan,
    ...headers,
  };
  const request = `POST /v1/chat/completions HTTP/1.1\r\n${Object.entries(all)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('')}\r\n${body}`;
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let current;
  socket.on('error', (error) => current?.reject(error));
  socket.on('data', (text) => {
    const reply = (current.reply += text);
    if (!isWhole(reply)) return;
    if (reply.startsWith('HTTP/1.1 200') && reply.includes('"stop"')) current.resolve();
    else current.reject(new Error(`A call failed: ${reply}`));
  });
  const send = () =>
    new Promise((resolve, reject) => {
      current = { resolve, reject, reply: '' };
      socket.write(request);
    });
  return { send, close: () => socket.destroy() };
}

const LISTENING = /listening on http:\S+:(\d+)/;

/** The built CLI on a SQLite store, with its log going to a file. BENCH_FLAGS, such as --cpu-prof, go to its Node. */
export async function startHoldpoint(provider, scale) {
  const cwd = newFolder();
  const policy = join(cwd, 'holdpoint.yaml');
  writeFileSync(policy, JSON.stringify(policyAt(scale, `${provider}/v1`)));
  const engine = openHoldpoint({ policy, env: {} });
  await addHistory(engine, scale);
  const { key } = (await engine.keys.create({ name: 'agent', role: 'agent', budget: 'shared' })).value;
  await engine.close();
  const stdio = ['ignore', 'pipe', openSync(join(cwd, 'log'), 'w')];
  const program = await startProgram(
    [...(process.env.BENCH_FLAGS?.split(' ') ?? []), CLI, 'serve', '--port', '0'],
    LISTENING,
    { cwd, stdio, env: {} },
  );
  return { ...program, port: program.match[1], headers: { authorization: `Bearer ${key}` } };
}
