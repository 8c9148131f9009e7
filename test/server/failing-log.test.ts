import { Writable } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { serve } from '../../src/serve.js';
import { closing } from '../support/scratch.js';

it('goes on serving when its log cannot be written', async (test) => {
  const log = new Writable({ write: (_line, _encoding, done) => done(new Error('The disk is full.')) });
  const { url } = closing(test, await serve({ policy: { document: {} }, store: 'memory', port: 0, log }));
  const failed = new Promise((resolve) => log.on('close', resolve));

  expect((await fetch(`${url}/metrics`)).status).to.equal(401);
  await failed;
  expect((await fetch(`${url}/metrics`)).status).to.equal(401);
});
