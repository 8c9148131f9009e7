import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { mediaSkipReason } from '../support/recordings.js';
import { runFolder } from './run.js';

// own-steps.test.ts runs an example that has steps of its own.
const EXAMPLES = readdirSync('examples')
  .map((name) => `examples/${name}`)
  .filter((folder) => !existsSync(`${folder}/features/steps.js`));

for (const folder of [...EXAMPLES, 'templates/init']) {
  const skip = /^media:/m.test(readFileSync(`${folder}/holdpoint.yaml`, 'utf8')) && mediaSkipReason();
  it(`${folder} passes, with every rule covered and no survivor`, { skip }, async () => {
    const result = await runFolder(resolve(folder), { mutate: true });
    expect(result).to.deep.include({ ok: true, failed: 0, problems: [], survivors: [] });
    expect(result.coverage.filter(({ covered }) => !covered)).to.deep.equal([]);
    expect(result.mutants).to.be.at.least(result.coverage.length).and.above(0);
  });
}
