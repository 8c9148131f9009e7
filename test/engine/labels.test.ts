import { it } from 'node:test';
import { expect } from 'chai';
import { succeeded } from '../../src/testing/expect.js';
import { startEngine, verdictOf } from '../support/engine.js';

const POLICY = 'models: { atlas: {} }\nlabels: { region: { values: [eu, us], required: true } }';

const DOORS = {
  'tool call': (engine, labels) => engine.checkTools({ plan: 'p', labels, calls: [{ name: 'search' }] }),
  session: (engine, labels) => engine.sessions.create({ model: 'atlas', labels }),
  task: (engine, labels) => engine.tasks.add([{ prompt: 'Hello', labels }]),
  'task in a plan': (engine, labels) => engine.tasks.add([{ prompt: 'Hello', plan_id: 'p', labels }]),
};

for (const [door, ask] of Object.entries(DOORS))
  it(`needs one of a required label's values for a ${door}, from the request or the key`, async () => {
    const { holdpoint, as, newKey } = startEngine(POLICY);
    expect(verdictOf(await ask(holdpoint, { region: 'uk' }))).to.equal('invalid_request');
    expect(verdictOf(await ask(holdpoint, undefined))).to.equal('invalid_request');
    const regional = as(await newKey({ name: 'anna', role: 'agent', labels: { region: 'eu' } }));
    expect(verdictOf(await ask(regional, undefined))).to.equal('allowed');
    expect(verdictOf(await ask(holdpoint, { region: 'eu' }))).to.equal('allowed');
  });

it('makes no key with a value that the label cannot have', async () => {
  const { holdpoint } = startEngine(POLICY);
  const made = await holdpoint.keys.create({ name: 'anna', role: 'agent', labels: { region: 'EU' } });
  expect(made).to.have.nested.property('error.message').that.contains('Did you mean eu?');
});

it("takes a required label for a session's call from its key", async () => {
  const { as, newKey, admit } = startEngine(POLICY);
  const key = await newKey({ name: 'anna', role: 'agent', labels: { region: 'eu' } });
  const { session_id } = succeeded(await as(key).sessions.create({ model: 'atlas' }));
  expect(verdictOf(await admit({ session_id }, {}, key))).to.equal('allowed');
});

it("gives an agent the plan of its task, and a later task that plan's label", async () => {
  const { as, newKey, holdpoint } = startEngine(POLICY);
  const [anna, ben] = [
    await newKey({ name: 'anna', role: 'agent' }),
    await newKey({ name: 'ben', role: 'agent' }),
  ];
  succeeded(await DOORS['task in a plan'](as(anna), { region: 'eu' }));
  expect(verdictOf(await DOORS['tool call'](as(ben), { region: 'eu' }))).to.equal('forbidden');
  expect(verdictOf(await DOORS['task in a plan'](holdpoint, undefined))).to.equal('allowed');
});
