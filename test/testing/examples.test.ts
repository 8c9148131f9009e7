import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { parse } from 'yaml';
import { DEFAULT_LIMITS } from '../../src/index.js';
import { runFeatures } from '../../src/testing/run.js';

/** The path of every gate rule, tier, tier requirement, guard and guardrail. */
function rulesOf(policy) {
  const under = (...path) =>
    Object.keys(path.reduce((node, key) => node?.[key], policy) ?? {}).map((key) => [...path, key]);
  return [
    ...under('gates').flatMap((gate) => under(...gate, 'rules')),
    ...under('routing', 'tiers').flatMap((tier) => [tier, ...under(...tier, 'requires')]),
    ...under('guards'),
    ...under('guardrails'),
  ];
}

function without(policy, path) {
  const copy = structuredClone(policy);
  const parent = path.slice(0, -1).reduce((node, key) => node[key], copy);
  if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else delete parent[path.at(-1)];
  return copy;
}

for (const example of ['support-agent', 'shot-aware-backgrounds', 'runaway-agent']) {
  const directory = resolve('examples', example);
  const policy = parse(readFileSync(join(directory, 'holdpoint.yaml'), 'utf8'));
  const run = (document) =>
    runFeatures({
      policy: { document, directory },
      paths: [join(directory, 'features')],
      cwd: directory,
      env: {},
      limits: DEFAULT_LIMITS,
      output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    });

  describe(`the ${example} example`, () => {
    it('passes its features', async () => {
      expect(await run(policy)).to.deep.include({ ok: true, failed: 0, problems: [] });
    });

    for (const path of rulesOf(policy)) {
      it(`fails them without ${path.join('.')}`, async () => {
        expect((await run(without(policy, path))).failed).to.be.above(0);
      });
    }
  });
}
