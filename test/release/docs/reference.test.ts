import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { referenceFiles } from '../../../scripts/reference/files.js';

describe('the references', async () => {
  for (const { file, name, text } of await referenceFiles()) {
    it(`${name} is current; if not, run "npm run reference"`, () => {
      assert.equal(readFileSync(file, 'utf8'), text);
    });
  }
});
