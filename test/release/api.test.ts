import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { apiReports } from '../../scripts/api/reports.js';

for (const { file, name, text } of await apiReports()) {
  it(`has the public API in ${name}; if it changed on purpose, run "npm run api"`, () => {
    assert.equal(readFileSync(file, 'utf8'), text);
  });
}
