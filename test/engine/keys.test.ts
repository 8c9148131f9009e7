import { it } from 'node:test';
import { expect } from 'chai';
import { operatorOfSecret, signIn, signOut } from '../../src/modules/access/sign-in.js';
import { succeeded } from '../../src/testing/expect.js';
import { startEngine, verdictOf } from '../support/engine.js';

const POLICY = 'models: { atlas: {} }\nguardrails: { required_confirmations: [pay] }';

async function startWithKeys() {
  const engine = startEngine(POLICY);
  const holderOf = async (name, role) => engine.as(await engine.newKey({ name, role }));
  return {
    ...engine,
    helper: await holderOf('helper', 'agent'),
    other: await holderOf('other', 'agent'),
    desk: await holderOf('desk', 'operator'),
  };
}

for (const verb of ['grant', 'deny']) {
  it(`lets an operator ${verb} a request, but not the agent that made it`, async () => {
    const { helper, desk, latestRequest } = await startWithKeys();
    await helper.checkTools({ plan: 'monday', calls: [{ name: 'pay' }] });
    const { id } = await latestRequest();
    expect(verdictOf(await helper.approvals[verb](id))).to.equal('forbidden');
    expect(verdictOf(await desk.approvals[verb](id))).to.equal('allowed');
  });
}

it('shows a session only to the agent that opened it', async () => {
  const { helper, other } = await startWithKeys();
  const { session_id } = succeeded(await helper.sessions.create({ model: 'atlas' }));
  expect(verdictOf(await helper.sessions.get({ session_id }))).to.equal('allowed');
  expect(verdictOf(await other.sessions.get({ session_id }))).to.equal('forbidden');
});

for (const [noun, verb, ...more] of [
  ['plans', 'show'],
  ['plans', 'stop'],
  ['plans', 'set', { max_steps: 99 }],
  ['tasks', 'cancel'],
  ['webhooks', 'retry'],
  ['keys', 'revoke'],
  ['keys', 'suspend'],
]) {
  it(`tells an operator when ${noun}.${verb} names what does not exist`, async () => {
    const { desk } = await startWithKeys();
    expect(verdictOf(await desk[noun][verb]('never', ...more))).to.equal('not_found');
  });
}

for (const [verb, field] of Object.entries({ revoke: 'revoked_at', suspend: 'suspended_at' })) {
  it(`keeps the first ${field} of a key that is stopped twice`, async () => {
    const { holdpoint, pass } = await startWithKeys();
    succeeded(await holdpoint.keys[verb]('helper'));
    pass(300);
    expect(succeeded(await holdpoint.keys[verb]('helper'))[field]).to.equal('2026-03-02T09:00:00.000Z');
  });
}

async function signInAs(role) {
  const { holdpoint, context } = startEngine();
  const { key } = succeeded(await holdpoint.keys.create({ name: 'desk', role }));
  return { context: context(), outcome: await signIn(context(), key) };
}

it('keeps an operator signed in to the console until they sign out', async () => {
  const { context, outcome } = await signInAs('operator');
  const secret = succeeded(outcome);
  expect(verdictOf(await operatorOfSecret(context, secret))).to.equal('allowed');
  await signOut(context, secret);
  expect(verdictOf(await operatorOfSecret(context, secret))).to.equal('invalid_key');
});

it('does not let an agent sign in', async () => {
  expect(verdictOf((await signInAs('agent')).outcome)).to.equal('forbidden');
});
