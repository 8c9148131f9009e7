import { relative } from 'node:path';
import {
  commonTokens,
  declareFactoryPlugin,
  declareValuePlugin,
  PluginKind,
} from '@stryker-mutator/api/plugin';
import { fileByFileRunner } from './runner.js';
import { keyOf } from './sample.js';
import { missesReporter } from './verdicts.js';
import { wording } from './wording.js';

/** Stryker takes ranges of code, and a range also holds mutants that were not drawn. This turns those away. */
function sampleChecker({ sample }) {
  const drawn = new Set(sample);
  const verdict = (mutant) =>
    drawn.has(keyOf({ ...mutant, fileName: relative('.', mutant.fileName) }))
      ? { status: 'passed' }
      : { status: 'compileError', reason: 'It is not in the sample.' };
  return {
    init: async () => undefined,
    check: async (mutants) => Object.fromEntries(mutants.map((mutant) => [mutant.id, verdict(mutant)])),
  };
}
sampleChecker.inject = [commonTokens.options];

export const strykerPlugins = [
  declareValuePlugin(PluginKind.Ignore, 'wording', wording),
  declareFactoryPlugin(PluginKind.Checker, 'sample', sampleChecker),
  declareFactoryPlugin(PluginKind.TestRunner, 'file-by-file', fileByFileRunner),
  declareFactoryPlugin(PluginKind.Reporter, 'misses', missesReporter),
];

export const strykerValidationSchema = { properties: { sample: { type: 'array' } } };
