import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { apiReports } from '../../scripts/api/reports.js';

describe('the public API', async () => {
  for (const { file, name, text } of await apiReports()) {
    it(`is as ${name} has it; if it changed on purpose, run "npm run api"`, () => {
      assert.equal(readFileSync(file, 'utf8'), text);
    });
  }
});
