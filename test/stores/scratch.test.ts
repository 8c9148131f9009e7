import { it } from 'node:test';
import { expect } from 'chai';
import { withScratch } from '../../src/stores/scratch.js';

it('keeps what each transaction put or removed for the next', async () => {
  await withScratch(async ({ transact }) => {
    const models = () => transact([], (state) => ['a', 'b'].map((id) => state.get('session', id)?.model));
    await transact([], (state) => ['a', 'b'].forEach((id) => state.put('session', { id, model: 'old' })));
    expect(await models()).to.deep.equal(['old', 'old']);
    await transact(
      [],
      (state) => (state.put('session', { id: 'a', model: 'new' }), state.remove('session', 'b')),
    );
    expect(await models()).to.deep.equal(['new', undefined]);
  });
});
