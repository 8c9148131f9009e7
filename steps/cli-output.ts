import { readFileSync } from 'node:fs';
import { type DataTable, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { lastRun } from './cli-state.js';
import { expectValues, valueAt } from './json-values.js';

/** Parsing proves that there is one document. */
function jsonAt(world: object, path: string): unknown {
  return valueAt(JSON.parse(lastRun(world).stdout), path);
}

function printed(world: object, stream: string): string {
  return lastRun(world)[stream === 'output' ? 'stdout' : 'stderr'];
}

Then('the exit status is {int}', function (expected: number) {
  const { status, stdout, stderr } = lastRun(this);
  expect(status, `${stdout}${stderr}`.slice(0, 4000)).to.equal(expected);
});

Then(/^standard (output|error) contains "(.*)"$/, function (stream: string, part: string) {
  expect(printed(this, stream)).to.include(part);
});

Then(/^standard (output|error) does not contain "(.*)"$/, function (stream: string, part: string) {
  expect(printed(this, stream)).not.to.include(part);
});

Then(/^standard (output|error) is empty$/, function (stream: string) {
  expect(printed(this, stream)).to.equal('');
});

Then('standard output has the row {string}', function (row: string) {
  const rows = lastRun(this).stdout.split('\n');
  expect(rows.map((line) => line.trim().replace(/ {2,}/g, ' | '))).to.include(row);
});

Then('the terminal gets no control characters', function () {
  const { stdout, stderr } = lastRun(this);
  expect(stdout + stderr).not.to.match(/(?!\n)\p{Cc}/u);
});

Then("standard output is the package's version", function () {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  expect(lastRun(this).stdout).to.equal(`${version}\n`);
});

Then('the JSON output is:', function (expected: string) {
  expect(JSON.parse(lastRun(this).stdout)).to.deep.equal(JSON.parse(expected));
});

Then('the JSON output has:', function (table: DataTable) {
  expectValues(JSON.parse(lastRun(this).stdout), table);
});

Then('the JSON output at {string} mentions {string}', function (path: string, part: string) {
  expect(jsonAt(this, path), path).to.be.a('string').that.includes(part);
});

Then('the JSON error is {string}, mentioning {string}', function (code: string, part: string) {
  expect([jsonAt(this, 'ok'), jsonAt(this, 'error.code')], lastRun(this).stdout).to.deep.equal([false, code]);
  expect(jsonAt(this, 'error.message')).to.include(part);
});
