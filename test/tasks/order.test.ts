import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';

const policy = { document: { routing: { default_model: 'atlas' } } };

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(`records one task before it chooses the next, with one place, on ${name}`, { skip }, async (test) => {
    const engine = closing(test, openHoldpoint({ policy, store: await newLocation() }));
    await engine.tasks.add(['first', 'ordinary'].map((id) => ({ id, prompt: 'Work.' })));
    const ran = [];
    async function run({ id }) {
      ran.push(id);
      if (id === 'first')
        await engine.tasks.add([{ id: 'urgent', prompt: 'Work.', priority: 9, depends_on: [id] }]);
    }
    await engine.worker({ concurrency: 1, run }).run({ drain: true });
    expect(ran).to.deep.equal(['first', 'urgent', 'ordinary']);
  });
}
