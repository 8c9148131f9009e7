// Uploads that are broken, large, cut off or at the same moment. features/interfaces/ingest has the rest.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { expect } from 'chai';
import type { Exchange, Sent } from '../server/support/client.js';
import { type Part, uploadOf } from '../server/support/form.js';
import { newGateway } from '../server/support/gateway.js';
import { eventually } from '../server/support/waiting.js';
import { scratchFolder } from '../support/scratch.js';

const DAY: Part = ['day', '20260301'];
const SEGMENT: Part = ['segment', '090000_300'];
const FILE: Part = ['files', 'sound', 'audio.flac'];

const everyByte = (size: number): Buffer => Buffer.alloc(size, Buffer.from([...Array(251).keys()]));
const uploadOfFile = (name: string, content: string | Buffer) =>
  uploadOf([DAY, SEGMENT, ['files', content, name]]);

async function newJournal(t: TestContext, limits = '') {
  const journal = scratchFolder();
  return {
    ...(await newGateway(t, { media: { journal } }, limits)),
    folder: join(journal, 'chronicle/20260301/olga/090000_300'),
    entries: () => readdirSync(journal, { recursive: true }),
  };
}

function expectError({ status, text }: Exchange, expected: [number, string], words: string): void {
  const { code, message } = JSON.parse(text).error;
  expect([status, code]).to.deep.equal(expected);
  expect(message).to.include(words);
}

const whole = uploadOf([DAY, SEGMENT, FILE]);
const BROKEN: [string, Sent, string][] = [
  ['a body of JSON', { path: '/ingest', body: '{}' }, 'multipart'],
  ['a form with no boundary', { ...whole, headers: { 'content-type': 'multipart/form-data' } }, 'multipart'],
  ['an empty form', { ...whole, body: '' }, 'multipart'],
  ['a form that stops inside a file', uploadOf([DAY, SEGMENT, FILE], ''), 'broken'],
  ['a form that stops inside a field', uploadOf([FILE, DAY, SEGMENT], ''), 'broken'],
  ['a form with no day', uploadOf([SEGMENT, FILE]), 'YYYYMMDD'],
  ['a form with two days', uploadOf([DAY, SEGMENT, ['day', '20260302'], FILE]), 'two values'],
  ['a file under another field', uploadOf([DAY, SEGMENT, FILE, ['extra', 'sound', 'more.flac']]), 'extra'],
  ['a file that has no name', uploadOf([DAY, SEGMENT, FILE, ['files', 'sound']]), 'no file name'],
];

for (const [fault, sent, words] of BROKEN)
  test(`${fault} is refused whole`, async (t) => {
    const { call, entries } = await newJournal(t);
    expectError(await call(sent).ended, [400, 'invalid_request'], words);
    await eventually(() => expect(entries()).to.deep.equal([]));
  });

test('a file far past the limit still gets its refusal', async (t) => {
  const { server, key, entries } = await newJournal(t, 'upload_bytes=1000');
  const { headers, body } = uploadOfFile('audio.flac', everyByte(9_000_000));
  const options = { method: 'POST', headers: { ...headers, authorization: `Bearer ${key}` }, body };
  const reply = await fetch(`${server.url}/ingest`, options);
  expectError(
    { status: reply.status, text: await reply.text() } as Exchange,
    [413, 'too_large'],
    'upload_bytes',
  );
  await eventually(() => expect(entries()).to.deep.equal([]));
});

test('a recording larger than any buffer is stored byte for byte', async (t) => {
  const { call, folder } = await newJournal(t);
  const content = everyByte(40_000_000);
  await call(uploadOfFile('audio.flac', content)).ended;
  expect(readFileSync(join(folder, 'audio.flac')).equals(content)).to.equal(true);
});

test('of four recordings that want one stem at the same moment, one is stored', async (t) => {
  const { call, folder } = await newJournal(t);
  const names = ['audio.flac', 'audio.flac', 'Audio.flac', 'audio.wav'];
  const replies = await Promise.all(
    names.map((name, at) => call(uploadOfFile(name, 'x'.repeat(at + 1))).ended),
  );
  expect(replies.map(({ status }) => status)).to.have.members([200, 409, 409, 409]);
  const { files, bytes } = JSON.parse(replies.find(({ status }) => status === 200).text);
  expect(readdirSync(folder)).to.deep.equal(files);
  expect(readFileSync(join(folder, files[0]))).to.have.length(bytes);
});

test('a sender that hangs up half way through a file leaves nothing', async (t) => {
  const { server, key, entries } = await newJournal(t);
  const { headers, body } = uploadOf([DAY, SEGMENT, FILE, ['files', everyByte(200_000), 'two.flac']], '');
  const options = { method: 'POST', headers: { ...headers, authorization: `Bearer ${key}` } };
  const sending = request(`${server.url}/ingest`, options);
  const failed = once(sending, 'error');
  sending.write(body);
  // The staging folder and both files, which also shows that the body is not held in memory.
  await eventually(() => expect(entries()).to.have.length(3));
  sending.destroy();
  await failed;
  await eventually(() => expect(entries()).to.deep.equal([]));
});
