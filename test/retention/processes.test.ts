// Pruning by real programs: killed part way, and by two servers at once.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { startProgram } from '../faults/support/programs.js';
import { eventually } from '../server/support/waiting.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { hashesOf, linesOf, openEngine, POLICY } from './history.js';

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`on ${name}`, { skip }, () => {
    it('a prune that is killed loses nothing, and the next one finishes', async (test) => {
      const [folder, store] = [scratchFolder(), await newLocation()];
      const { holdpoint, addCalls, books, entries } = openEngine(test, store);
      await addCalls(1000, 40);
      const [before, all] = [await books(), await entries()];
      const archive = join(folder, 'old.jsonl');
      const start = () =>
        closing(
          test,
          startProgram(['store', 'prune', '--store', store, '--before', '30d', '--archive', archive], folder),
        );

      for (const bytes of [1, 300_000]) {
        const program = start();
        await eventually(() => expect(statSync(archive).size).to.be.at.least(bytes));
        await program.close('SIGKILL');
        expect([await books(), (await holdpoint.audit.verify()).faults]).to.deep.equal([before, []]);
      }
      expect(await start().ended).to.equal(0);
      expect([hashesOf(linesOf(archive)), await entries()]).to.deep.equal([hashesOf(all), []]);
    });

    it('two servers apply a retention that is added while they run', async (test) => {
      const [folder, store] = [scratchFolder(), await newLocation()];
      const { holdpoint, addCalls, books, entries } = openEngine(test, store);
      await addCalls(300, 31);
      await addCalls(2, 29);
      const [before, all] = [await books(), await entries()];
      const writePolicy = (more) =>
        writeFileSync(join(folder, 'holdpoint.yaml'), JSON.stringify({ ...POLICY, ...more }));
      writePolicy({});
      const servers = [1, 2].map(() =>
        closing(test, startProgram(['serve', '--port', '0', '--store', store], folder)),
      );
      await Promise.all(servers.map((server) => server.address()));
      expect(await entries()).to.have.length(all.length);

      writePolicy({ retention: { days: 30, archive: 'old/trail' } });
      await eventually(async () => expect(await entries()).to.deep.equal(all.slice(600)));
      expect(await Promise.all(servers.map((server) => server.close('SIGTERM')))).to.deep.equal([0, 0]);
      const archived = readdirSync(join(folder, 'old/trail')).flatMap((file) =>
        linesOf(join(folder, 'old/trail', file)),
      );
      expect(hashesOf(archived)).to.deep.equal(hashesOf(all.slice(0, 600)));
      expect([await books(), (await holdpoint.audit.verify()).faults]).to.deep.equal([before, []]);
      expect(servers.map(({ printed }) => printed.stderr).join())
        .to.include('old history was pruned')
        .and.not.include('failed');
    });
  });
}
