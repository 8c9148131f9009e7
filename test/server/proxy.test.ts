import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { it } from 'node:test';
import { createServer as createTlsServer } from 'node:tls';
import { expect } from 'chai';
import { closing, scratchFolder } from '../support/scratch.js';
import { jsonHeaders, send } from './support/client.js';
import { startServerProgram } from './support/program.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';

const folder = scratchFolder();
const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
const SELF_SIGNED =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1';
execFileSync('openssl', [...SELF_SIGNED.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });

async function portOf(test, server): Promise<number> {
  await once(closing(test, server).listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function splice(socket, port: number): void {
  const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
  socket
    .on('error', () => onward.destroy())
    .pipe(onward)
    .pipe(socket);
}

/** Makes one call to an https provider, from a server whose variables `envFor` gives. */
async function callWith(test, envFor: (proxy: string) => Record<string, string>, { refuses = false } = {}) {
  const site = await newSite(test);
  const plainPort = Number(new URL(site.provider.url).port);
  const tls = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    splice(socket, plainPort),
  );
  const port = await portOf(test, tls);
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url?.replace(`:${port}`, ''));
    if (refuses) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, port);
  });
  const env = { NODE_EXTRA_CA_CERTS: cert, ...envFor(`127.0.0.1:${await portOf(test, proxy)}`) };
  const own = scratchFolder();
  const providers = { main: { api: 'openai', base_url: `https://127.0.0.1:${port}/v1` } };
  writeFileSync(
    join(own, 'holdpoint.yaml'),
    JSON.stringify({ providers, models: { atlas: site.policy.models.atlas } }),
  );
  const server = closing(
    test,
    await startServerProgram(['serve', '--port', '0', '--store', site.store], own, env),
  );
  const headers = jsonHeaders(site.key, { 'x-holdpoint-plan': 'p' });
  const { status, text } = await send(server.url, { ...requestFor('chat', 'atlas'), headers }).ended;
  return { status, text, tunnels, spent: Number((await site.plan('p')).spent) };
}

it('goes through HTTPS_PROXY, written with or without its scheme', async (test) => {
  for (const scheme of ['http://', '']) {
    const called = await callWith(test, (proxy) => ({ HTTPS_PROXY: scheme + proxy }));
    expect(called, called.text).to.deep.include({ status: 200, tunnels: ['127.0.0.1'], spent: 0.01 });
  }
});

it('goes straight to a host in NO_PROXY', async (test) => {
  const called = await callWith(test, (proxy) => ({ https_proxy: proxy, NO_PROXY: 'a.example, 127.0.0.1' }));
  expect(called, called.text).to.deep.include({ status: 200, tunnels: [] });
});

it('charges nothing for a call that the proxy turns away', async (test) => {
  const called = await callWith(test, (proxy) => ({ HTTPS_PROXY: proxy }), { refuses: true });
  expect(called).to.deep.include({ status: 502, tunnels: ['127.0.0.1'], spent: 0 });
});

it('names a bad HTTPS_PROXY without showing it', async (test) => {
  const called = await callWith(test, (proxy) => ({ HTTPS_PROXY: `ftp://me:hunter2@${proxy}` }));
  expect(called).to.deep.include({ status: 502, tunnels: [], spent: 0 });
  expect(called.text).to.include('HTTPS_PROXY').and.not.include('hunter2');
});
