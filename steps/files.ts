import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { filled, siteOf } from './site.js';

Given('a file {string} with:', async function (name, content) {
  siteOf(this).terminal.write(name, `${await filled(this, content)}\n`);
});

Given('a file {string} with {string}', function (name, content) {
  siteOf(this).terminal.write(name, content);
});

Given('in the file {string}, {string} is changed to {string}', function (name, old, changed) {
  const { terminal } = siteOf(this);
  expect(terminal.read(name)).to.include(old);
  terminal.write(name, terminal.read(name).replace(old, changed));
});

Then('nothing exists at {string}', function (name) {
  expect(existsSync(siteOf(this).terminal.pathOf(name)), name).to.equal(false);
});

/** The files and empty folders at any depth. */
function leavesOf(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(folder, name);
    return statSync(path).isFile() || readdirSync(path).length === 0;
  });
}

// Each row has a path and, if the table has a second column, the file's content.
Then('the folder {string} holds only:', async function (name, table) {
  const { terminal } = siteOf(this);
  const folder = terminal.pathOf(await filled(this, name));
  expect(leavesOf(folder)).to.have.members(table.raw().map(([path]) => path));
  for (const [path, content] of table.raw())
    if (content !== undefined) expect(terminal.read(join(folder, path)), path).to.equal(content);
});
