import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { After, Before, type DataTable, Given, Then, When } from '@cucumber/cucumber';
import { assert, expect } from 'chai';
import { DEFAULT_LIMITS, type Limits } from '../src/core/limits.js';
import type { Model } from '../src/core/models/model.js';
import { dollars } from '../src/core/money.js';
import type { Policy } from '../src/core/policy.js';
import type { Outcome } from '../src/core/refusal.js';
import { checkPolicy, formatDiagnostic, type PolicyCheck } from '../src/policy/check.js';
import { parseData, parseInputs } from '../src/policy/data-file.js';
import { readTextFile } from '../src/policy/text.js';

const POLICY = 'holdpoint.yaml';

interface Desk {
  readonly folder: string;
  limits: Limits;
  /** The file that was written last. */
  latest: string;
  check?: PolicyCheck;
  read?: Outcome<unknown>;
}

let desk: Desk;

Before('@files', () => {
  desk = { folder: mkdtempSync(join(tmpdir(), 'holdpoint-files-')), limits: DEFAULT_LIMITS, latest: POLICY };
});

After('@files', () => rmSync(desk.folder, { recursive: true }));

const pathOf = (name: string): string => join(desk.folder, name);
const check = (): PolicyCheck => desk.check ?? assert.fail('The policy file has not been checked.');
const printed = (): string =>
  check()
    .diagnostics.map((found) => formatDiagnostic(POLICY, found))
    .join('\n');
const policy = (): Policy => check().policy ?? assert.fail(`The policy was refused:\n${printed()}`);
export const model = (name: string): Model =>
  policy().models.find(name) ?? assert.fail(`"${name}" is unknown.`);

export function write(name: string, content: string | Buffer): void {
  mkdirSync(dirname(pathOf(name)), { recursive: true });
  writeFileSync(pathOf(name), content);
  desk.latest = name;
}

function read(name: string, parse: typeof parseData, limit: keyof Limits): void {
  const text = readTextFile(pathOf(name), limit, desk.limits);
  desk.read = text.ok ? parse(text.value, name, desk.limits) : text;
}

function dataRead(): unknown {
  const outcome = desk.read ?? assert.fail('No file has been read.');
  return outcome.ok ? outcome.value : assert.fail(outcome.error.message);
}

/** Compares a table of dotted paths and values, as a person would write them, with `subject`. */
function expectValues(subject: unknown, table: DataTable): void {
  const step = (value: unknown, key: string): unknown =>
    value instanceof Map ? value.get(key) : (value as Record<string, unknown> | undefined)?.[key];
  const show = (value: unknown): string =>
    value === undefined ? 'unknown' : typeof value === 'bigint' ? `$${dollars(value)}` : String(value);
  const paths = table.raw().map(([path = '']) => path);
  expect(paths.map((path) => [path, show(path.split('.').reduce(step, subject))])).to.deep.equal(table.raw());
}

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  'UTF-8 with a byte-order mark': (text) => `\uFEFF${text}`,
  'UTF-16 LE with a byte-order mark': (text) => utf16(`\uFEFF${text}`),
  'UTF-16 BE with a byte-order mark': (text) => utf16(`\uFEFF${text}`).swap16(),
  'UTF-16 LE': utf16,
  'UTF-16 BE': (text) => utf16(text).swap16(),
  'UTF-32': (text) => utf16([...`\uFEFF${text}`].map((char) => `${char}\0`).join('')),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
  'CRLF line ends': (text) => text.replaceAll('\n', '\r\n'),
  'tabs for indentation': (text) => text.replaceAll('  ', '\t'),
  'no-break spaces for indentation': (text) => text.replaceAll('  ', '\u00A0\u00A0'),
  'a no-break space after the first key': (text) => text.replace(': ', ':\u00A0'),
  'a Markdown code fence around it': (text) => `\`\`\`yaml\n${text}\n\`\`\``,
};

Given('a policy file that reads:', (text: string) => write(POLICY, text));
Given('a policy file that reads {string}', (text: string) => write(POLICY, text));
Given('a catalog/settings/data file {string} that reads:', write);
Given('a catalog/settings/data file {string} that reads {string}', write);
Given('a folder in place of the policy file', () => void mkdirSync(pathOf(POLICY)));

Given('that file is saved with {string}', (form: string) => {
  const save = SAVED_AS[form] ?? assert.fail(`There is no way to save a file with ${form}.`);
  write(desk.latest, save(readFileSync(pathOf(desk.latest), 'utf8')));
});

Given('files are read with {word} limited to {int}', (limit: string, value: number) => {
  expect(DEFAULT_LIMITS).to.have.property(limit);
  desk.limits = { ...desk.limits, [limit]: value };
});

Given(
  'a policy file in which {int} lists each repeat the one before {int} times',
  (lists: number, times: number) => {
    const list = (level: number): string =>
      `l${level + 1}: &l${level + 1} [${Array(times).fill(`*l${level}`).join()}]`;
    write(POLICY, ['l0: &l0 [x]', ...Array.from({ length: lists }, (_, level) => list(level))].join('\n'));
  },
);

function runCheck(): void {
  desk.check = checkPolicy({ file: pathOf(POLICY) }, desk.limits);
}

Given('the policy file was checked before', runCheck);
When('the policy file is checked', runCheck);
When('the settings file {string} is read', (name: string) => read(name, parseInputs, 'file_bytes'));
When('the data file {string} is read', (name: string) => read(name, parseData, 'metadata_bytes'));

Then('the policy file has no diagnostics', () => {
  expect(printed()).to.equal('');
  policy();
});

Then('the policy file is refused whole', () => void expect(check().policy).to.equal(null));
Then('the diagnostics of the policy file read:', (text: string) => void expect(printed()).to.equal(text));

Then('the policy file has one {word} diagnostic, which says {string}', (severity: string, words: string) => {
  expect(
    check().diagnostics.map((found) => found.severity),
    printed(),
  ).to.deep.equal([severity]);
  expect(printed()).to.include(words);
  expect(check().warnings).to.have.length(severity === 'warning' ? 1 : 0);
});

Then('the diagnostics of the policy file are:', (table: DataTable) => {
  const found = check().diagnostics.map(({ line, code, path }) => ({ line: String(line), code, path }));
  expect(found).to.deep.equal(table.hashes());
});

Then('no diagnostic of the policy file shows {string}', (secret: string) => {
  expect(printed()).not.to.include(secret);
});

Then('the policy file loses only the {word} {string}', (noun: string, name: string) => {
  expect(check().dropped).to.have.length(1);
  expect(check().dropped[0]).to.include(`The ${noun} "${name}" is dropped`);
  const { models, routing } = policy();
  expect(noun === 'model' ? models.find(name) : routing.tiers.get(name)).to.equal(undefined);
  expect(routing.dropped.has(name)).to.equal(noun === 'tier');
});

Then('the checked policy knows the model {string}', (name: string) => void model(name));

Then('the checked policy does not know the model {string}', (name: string) => {
  expect(policy().models.find(name)).to.equal(undefined);
  expect([...policy().models.names()]).not.to.include(name);
});

Then('the checked policy holds:', (table: DataTable) => expectValues(policy(), table));
Then('the checked model {string} has:', (name: string, table: DataTable) => expectValues(model(name), table));

Then('the checked tier {string} is {word}', (name: string, status: string) => {
  expect(check().tiers[name]?.capabilities.status).to.equal(status);
});

Then('a {string} task would still go to {string}', async (tier: string, name: string) => {
  const { openHoldpoint } = await import('../src/app/open.js');
  const holdpoint = openHoldpoint({
    policy: pathOf(POLICY),
    store: 'memory',
    env: {},
    warn: () => undefined,
  });
  const { chosen_model } = holdpoint.route({ tier });
  await holdpoint.close();
  expect(chosen_model).to.equal(name);
});

Then('the checked journal is {string} beside the policy file', (name: string) => {
  expect(policy().media.journal).to.equal(pathOf(name));
});

Then('the file that was read holds:', (table: DataTable) => expectValues(dataRead(), table));
Then('the file that was read holds nothing', () => void expect(dataRead()).to.deep.equal({}));

Then('the file that was read is refused, saying {string}', (words: string) => {
  expect(desk.read?.ok === false ? desk.read.error.message : 'It was accepted.').to.include(words);
});
