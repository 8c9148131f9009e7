import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { type DataTable, Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { succeeded } from '../src/testing/expect.js';
import { eventually } from '../test/server/support/waiting.js';
import { pathOf, terminalOf } from './cli-state.js';
import { inSegment, rootOf, siteOf } from './media-journal-state.js';

type Part = readonly [field: string, content: string | Buffer, file?: string];

const USUAL: Part[] = [
  ['day', '20260301'],
  ['segment', '090000_300'],
];
const CONTENT_TYPE = 'multipart/form-data; boundary=edge';
const END = '--edge--\r\n';

const senders = new WeakMap<object, { url: string; key: string; replies: { status: number; body }[] }>();

/** Written by hand, because FormData mends the names that these scenarios need to send. */
function formOf(parts: readonly Part[], end = END): Buffer {
  const chunks = parts.flatMap(([field, content, file]) => {
    const name = file === undefined ? '' : `; filename="${file.replaceAll('\\', '\\\\')}"`;
    return [`--edge\r\nContent-Disposition: form-data; name="${field}"${name}\r\n\r\n`, content, '\r\n'];
  });
  return Buffer.concat([...chunks, end].map((chunk) => Buffer.from(chunk)));
}

async function send(world: object, body: Buffer, type = CONTENT_TYPE): Promise<void> {
  const { url, key, replies } = senders.get(world);
  const headers = { authorization: `Bearer ${key}`, 'content-type': type };
  const reply = await fetch(`${url}/ingest`, { method: 'POST', headers, body });
  replies.push({ status: reply.status, body: await reply.json() });
}

const filesIn = (table: DataTable): Part[] => table.raw().map(([name, content]) => ['files', content, name]);
const journalFiles = (world: object) => readdirSync(rootOf(world), { recursive: true, encoding: 'utf8' });

Given('a server that knows the {word} key {string}', async function (role, name) {
  const { serve } = await import('../src/serve.js');
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = await serve({
    policy: pathOf(this, 'holdpoint.yaml'),
    port: 0,
    env: terminalOf(this).env,
    log,
  });
  siteOf(this).closers.push(() => server.close());
  const { key } = succeeded(await server.holdpoint.keys.create({ name, role }));
  senders.set(this, { url: server.url, key, replies: [] });
});

When(/^it upload(?:s|ed):$/, function (files: DataTable) {
  return send(this, formOf([...USUAL, ...filesIn(files)]));
});

When('it uploads, ahead of the day and the segment:', function (files: DataTable) {
  return send(this, formOf([...filesIn(files), ...USUAL]));
});

When('it uploads a file for the day {string} and the segment {string}', function (day, segment) {
  return send(
    this,
    formOf([
      ['day', day],
      ['segment', segment],
      ['files', 'sound', 'audio.flac'],
    ]),
  );
});

When(/^it uploaded "([^"]+)" with (?:speech|(\d+) screens)$/, async function (name, count) {
  const { screens, sound } = await import('../src/testing/media/recordings.js');
  const content = await (count ? screens(name, count) : sound(name, 'speech', 3));
  return send(this, formOf([...USUAL, ['files', content, name]]));
});

const everyByte = (size: number): Buffer => Buffer.alloc(size, Buffer.from([...Array(251).keys()]));

When('it uploads {string} of {int} bytes', function (name, size) {
  return send(this, formOf([...USUAL, ['files', everyByte(size), name]]));
});

When('it uploads these at the same time, each by itself:', async function (files: DataTable) {
  await Promise.all(filesIn(files).map((file) => send(this, formOf([...USUAL, file]))));
});

When(/^it sends (a body|a form) (.+)$/, function (_what, fault) {
  const file: Part = ['files', 'sound', 'audio.flac'];
  const bodies: Record<string, [Buffer, string?]> = {
    'of JSON': [Buffer.from('{}'), 'application/json'],
    'with no boundary': [formOf([...USUAL, file]), 'multipart/form-data'],
    'that is empty': [Buffer.alloc(0)],
    'that stops inside a file': [formOf([...USUAL, file], '')],
    'that stops inside a field': [formOf([file, ...USUAL], '')],
    'with no day': [formOf([USUAL[1], file])],
    'with two days': [formOf([...USUAL, ['day', '20260302'], file])],
    'with a file under another field': [formOf([...USUAL, file, ['extra', 'sound', 'more.flac']])],
    'with a file that has no name': [formOf([...USUAL, file, ['files', 'sound']])],
  };
  return send(this, ...bodies[fault]);
});

When('it hangs up half way through a file', async function () {
  const { url, key } = senders.get(this);
  const headers = { authorization: `Bearer ${key}`, 'content-type': CONTENT_TYPE };
  const sending = request(`${url}/ingest`, { method: 'POST', headers });
  const failed = once(sending, 'error');
  sending.write(
    formOf([...USUAL, ['files', 'whole', 'one.flac'], ['files', everyByte(200_000), 'two.flac']], ''),
  );
  // The staging folder and both files, which also shows that the body is not held in memory.
  await eventually(() => expect(journalFiles(this)).to.have.length(3));
  sending.destroy();
  await failed;
});

Then('the receipt is:', function (expected) {
  expect(senders.get(this).replies.at(-1)).to.deep.equal({ status: 200, body: JSON.parse(expected) });
});

Then('the upload is accepted', function () {
  const { status, body } = senders.get(this).replies.at(-1);
  expect(status, JSON.stringify(body)).to.equal(200);
});

Then('the upload is refused with {int} {string}, mentioning {string}', function (status, code, part) {
  const reply = senders.get(this).replies.at(-1);
  expect([reply.status, reply.body.error?.code]).to.deep.equal([status, code]);
  expect(reply.body.error.message).to.include(part);
});

Then('one of them is stored, and the others are conflicts', function () {
  const [first, ...others] = senders.get(this).replies.toSorted((a, b) => a.status - b.status);
  expect(others.map(({ status }) => status)).to.deep.equal(others.map(() => 409));
  expect(readdirSync(inSegment(this, ''))).to.deep.equal(first.body.files);
  expect(readFileSync(inSegment(this, first.body.files[0]))).to.have.length(first.body.bytes);
});

Then('the journal holds nothing', function () {
  return eventually(() => expect(journalFiles(this)).to.deep.equal([]));
});

Then('the journal holds exactly:', function (table: DataTable) {
  const files = journalFiles(this).flatMap((name) => {
    const path = join(rootOf(this), name);
    if (statSync(path).isFile()) return [[name, readFileSync(path, 'latin1')]];
    return name.startsWith('chronicle') ? [] : [[name, '']];
  });
  expect(files).to.have.deep.members(table.raw());
});

Then('{string} holds those {int} bytes', function (name, size) {
  expect(readFileSync(inSegment(this, name)).equals(everyByte(size))).to.equal(true);
});
