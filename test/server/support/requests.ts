import type { Sent } from './client.js';

const messages = (content: string) => [{ role: 'user', content }];

const JSON_APIS = {
  chat: (prompt) => ['/v1/chat/completions', { messages: messages(prompt) }],
  responses: (prompt) => ['/v1/responses', { input: prompt }],
  messages: (prompt) => ['/v1/messages', { max_tokens: 100, messages: messages(prompt) }],
  embeddings: (prompt) => ['/v1/embeddings', { input: prompt }],
  image: (prompt) => ['/v1/images/generations', { prompt }],
} satisfies Record<string, (prompt: string) => [string, object]>;

export type Api = keyof typeof JSON_APIS | 'transcription';

/** Silence, as 8-bit mono at 8 kHz. */
function wav(seconds: number): Buffer {
  const file = Buffer.alloc(44 + seconds * 8000, 0x80);
  file.write('RIFF....WAVEfmt ', 0);
  file.writeUInt32LE(file.length - 8, 4);
  Buffer.from('1000000001000100401f0000401f000001000800', 'hex').copy(file, 16);
  file.write('data', 36);
  file.writeUInt32LE(file.length - 44, 40);
  return file;
}

function minuteOfSound(model: string): Sent {
  const boundary = 'sound-boundary';
  const part = (disposition: string) =>
    `--${boundary}\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`;
  const head = `${part('name="model"')}${model}\r\n${part('name="file"; filename="minute.wav"\r\nContent-Type: audio/wav')}`;
  return {
    path: '/v1/audio/transcriptions',
    headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
    body: Buffer.concat([Buffer.from(head), wav(60), Buffer.from(`\r\n--${boundary}--\r\n`)]),
  };
}

/** The least request that an API takes, with `fields` laid over it. */
export function requestFor(api: Api, model: string, fields: object = {}, prompt = 'Hello'): Sent {
  if (api === 'transcription') return minuteOfSound(model);
  const [path, body] = JSON_APIS[api](prompt);
  return {
    path,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model, ...body, ...fields }),
  };
}
