import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Instrumenter } from '@stryker-mutator/instrumenter';
import { wording } from './wording.js';

const silent = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };

/** Stryker counts lines from 0 here, and from 1 in a range. */
export function rangeOf({ fileName, location: { start, end } }) {
  return `${fileName}:${start.line + 1}:${start.column}-${end.line + 1}:${end.column}`;
}

export const keyOf = (mutant) => `${rangeOf(mutant)} ${mutant.replacement}`;

/** Every mutant that Stryker makes of these files, but for those of wording. */
export async function mutantsIn(files) {
  const sources = files.map((name) => ({ name, content: readFileSync(name, 'utf8'), mutate: true }));
  const options = { plugins: null, excludedMutations: [], ignorers: [wording] };
  const { mutants } = await new Instrumenter(silent).instrument(sources, options);
  return mutants.filter(({ status }) => status !== 'Ignored');
}

/** A simple random sample, which the seed and the source fix. */
export function sampleOf(mutants, size, seed) {
  return mutants
    .map((mutant) => ({
      mutant,
      rank: createHash('sha256')
        .update(`${seed} ${keyOf(mutant)}`)
        .digest('hex'),
    }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, size)
    .map(({ mutant }) => mutant);
}
