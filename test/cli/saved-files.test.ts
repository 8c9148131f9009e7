// Editors, shells and exports each save text their own way. A file either means the same however it was saved,
// or is refused with the cause.
import { describe, test } from 'node:test';
import { expect } from 'chai';
import { Terminal } from '../support/terminal.js';

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const crlf = (text: string): string => text.replaceAll('\n', '\r\n');
const byWindows = (text: string): Buffer => utf16(`\uFEFF${crlf(text)}\r\n`);

describe('a policy', () => {
  const text = 'routing:\n  default_model: café';
  const LOADS = {
    'UTF-8 with a byte-order mark': `\uFEFF${text}`,
    'UTF-16 LE with a byte-order mark': utf16(`\uFEFF${text}`),
    'UTF-16 BE with a byte-order mark': utf16(`\uFEFF${text}`).swap16(),
    'UTF-16 LE': utf16(text),
    'UTF-16 BE': utf16(text).swap16(),
    'CRLF line ends': crlf(text),
    'JSON indented with tabs': JSON.stringify({ routing: { default_model: 'café' } }, null, '\t'),
  };
  for (const [form, content] of Object.entries(LOADS))
    test(`loads in ${form}`, async () => {
      const decision = await new Terminal({ 'holdpoint.yaml': content }).json('holdpoint route');
      expect(decision.chosen_model).to.equal('café');
    });

  const list = (_, level: number) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`;
  const REFUSED = {
    'Windows-1252': [Buffer.from(text, 'latin1'), 'line 2 has a character in another encoding'],
    'UTF-32': [utf16([...`\uFEFF${text}`].map((char) => `${char}\0`).join('')), 'is encoded as UTF-32'],
    'tabs for indentation': [text.replace('  ', '\t'), 'Indent with spaces'],
    'a Markdown code fence around it': [`\`\`\`yaml\n${text}\n\`\`\``, 'Markdown code fence'],
    'a few aliases that stand for billions of values': [
      ['l0: &l0 [x]', ...Array.from({ length: 10 }, list)].join('\n'),
      'aliases expand to more than',
    ],
  };
  for (const [form, [content, words]] of Object.entries(REFUSED))
    test(`is refused whole with ${form}`, async () => {
      const { stdout } = await new Terminal({ 'holdpoint.yaml': content }).run('holdpoint route --json');
      const { code, faults, message } = JSON.parse(stdout).error;
      expect([code, faults.length]).to.deep.equal(['invalid_policy', 1]);
      expect(message).to.include(words);
    });
});

describe('settings', () => {
  const policy =
    'gates: { nightly: { settings: { region: string, live: string }, summary: { region: settings.region, live: settings.live } } }';

  async function preflight(name: string, content: string) {
    const terminal = new Terminal({ 'holdpoint.yaml': policy, [name]: content });
    return JSON.parse((await terminal.run(`holdpoint preflight nightly --settings ${name} --json`)).stdout);
  }

  test('may have CRLF line ends', async () => {
    const { budget_summary } = await preflight(
      '.env',
      crlf('# Where\nexport REGION = "eu # west"\nLIVE=yes\n'),
    );
    expect(budget_summary).to.deep.equal({ region: 'eu # west', live: 'yes' });
  });

  test('are refused with no-break spaces, as pasted from a page', async () => {
    for (const pasted of [
      'region: eu\nlimits:\n\u00A0\u00A0images: 3',
      'region:\u00A0eu\nlimits:\n  images: 3',
    ])
      expect((await preflight('run.yaml', pasted)).error.message).to.include('no-break space');
  });
});

test('plan metadata may be saved by Windows', async () => {
  const terminal = new Terminal({
    'plan.yaml': byWindows('guardrails:\n  required_confirmations: [rückzahlung]'),
  });
  const { guardrails } = await terminal.json('holdpoint plan load p1 plan.yaml');
  expect(guardrails.required_confirmations).to.deep.equal(['rückzahlung']);
});

test('tasks may be saved by Windows', async () => {
  const terminal = new Terminal({
    'holdpoint.yaml': 'version: 1',
    'tasks.jsonl': byWindows('{"id": "a", "prompt": "Grüße"}\n{"id": "b", "prompt": "Two."}'),
  });
  const tasks = await terminal.json('holdpoint task add --file tasks.jsonl');
  expect(tasks.map(({ prompt }) => prompt)).to.deep.equal(['Grüße', 'Two.']);
});
