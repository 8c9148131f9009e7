// Two processes on one recording would pay for it twice. A process that dies must not keep it for ever.
import { it } from 'node:test';
import { expect } from 'chai';
import { tryLease } from '../../src/modules/media/lease.js';
import { engineFor, onEachStore } from '../support/engine.js';

onEachStore('a lease of ten minutes on a recording', ({ newLocation }) => {
  async function withLease(test) {
    const { context, pass } = engineFor(test, {}, { store: await newLocation() });
    const take = () => tryLease(context(), 'audio.flac', 600);
    return { first: await take(), pass, anotherCanTake: async () => (await take()) !== undefined };
  }

  it('keeps others out until it lapses', async (test) => {
    const { pass, anotherCanTake } = await withLease(test);
    pass(599);
    expect(await anotherCanTake()).to.equal(false);
    pass(1);
    expect(await anotherCanTake()).to.equal(true);
  });

  it('is free at once when it is let go', async (test) => {
    const { first, anotherCanTake } = await withLease(test);
    await first.release();
    expect([await first.renew(), await anotherCanTake()]).to.eql([false, true]);
  });

  it('lasts for its whole time again when it is renewed', async (test) => {
    const { first, pass, anotherCanTake } = await withLease(test);
    pass(540);
    expect(await first.renew()).to.equal(true);
    pass(540);
    expect(await anotherCanTake()).to.equal(false);
  });

  it('can be neither renewed nor let go once another has taken it over', async (test) => {
    const { first, pass, anotherCanTake } = await withLease(test);
    pass(600);
    expect([await anotherCanTake(), await first.renew()]).to.eql([true, false]);
    await first.release();
    expect(await anotherCanTake()).to.equal(false);
  });
});
