import { Writable } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { serve } from '../../src/serve.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing } from '../support/scratch.js';
import { rpc } from './support/client.js';
import { newGateway } from './support/gateway.js';
import { requestFor } from './support/requests.js';

const tools = { rules: [{ name: 'no_refunds', tool: 'isue_refund', decision: 'deny' }] };
const name = 'issue_refund';
const warningsIn = (log): string[] =>
  log.filter((line) => JSON.stringify(line).includes('isue_refund')).map((line) => JSON.stringify(line));

for (const [api, model, tool] of [
  ['chat', 'atlas', { type: 'function', function: { name } }],
  ['responses', 'atlas', { type: 'namespace', name: 'mcp__pay', tools: [{ type: 'function', name }] }],
  ['messages', 'sonata', { name, input_schema: { type: 'object' } }],
] as const)
  it(`logs once that a rule's name is a near miss of a tool offered in ${api}`, async (test) => {
    const { call, server } = await newGateway(test, { tools });
    for (let count = 0; count < 2; count++) await call(requestFor(api, model, { tools: [tool] })).ended;
    expect(warningsIn(server.log)).to.have.length(1);
    expect(warningsIn(server.log)[0]).to.contain('tools.rules.no_refunds').and.contain(name);
  });

it('logs it also for a tool that is only asked about', async (test) => {
  const lines = [];
  const log = new Writable({ write: (line, _encoding, done) => (lines.push(JSON.parse(line)), done()) });
  const server = closing(
    test,
    await serve({ policy: { document: { tools } }, store: 'memory', env: {}, port: 0, log }),
  );
  const { key } = succeeded(await server.holdpoint.keys.create({ name: 'anna', role: 'agent' }));
  await rpc(server.url, key, 'tool.check', { plan: 'monday', calls: [{ name }] });
  expect(warningsIn(lines)).to.have.length(1);
});
