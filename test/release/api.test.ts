import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { apiReport, REPORT_FILE } from '../../scripts/api-report.js';

it('has the types that api/library.txt lists; if they changed on purpose, run "npm run api"', () => {
  assert.equal(readFileSync(REPORT_FILE, 'utf8'), apiReport());
});
