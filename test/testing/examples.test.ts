import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { runFolder } from './run.js';

for (const folder of [...readdirSync('examples').map((name) => `examples/${name}`), 'templates/init']) {
  it(`${folder} passes, with every rule covered and no survivor`, async () => {
    const result = await runFolder(resolve(folder), { mutate: true });
    expect(result).to.deep.include({ ok: true, failed: 0, problems: [], survivors: [] });
    expect(result.coverage.filter(({ covered }) => !covered)).to.deep.equal([]);
    expect(result.mutants).to.be.at.least(result.coverage.length).and.above(0);
  });
}
