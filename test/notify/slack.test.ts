import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { slackMessage } from '../../src/modules/notify/slack.js';

const LINK = 'https://holdpoint.example/console/approvals/apr_1';

function textFor(name: string): string {
  const asked = { id: 'apr_1', plan: name, action: name, requested_by: name, status: 'pending' } as const;
  const data = { ...asked, rules: [], message: null, approvers: 1, labels: {}, expires_at: '' };
  return (slackMessage({ type: 'approval.requested', data }, LINK) as { text: string }).text;
}

it('names the tool and links to the approval', () => {
  expect(textFor('issue_refund')).to.equal(
    `\`issue_refund\` waits for approval. \`issue_refund\` asked, in the plan \`issue_refund\`.\n<${LINK}|Review it>`,
  );
});

it("lets an agent's text mention nobody, link nowhere and add no line", () => {
  const pieces = [
    '<!channel>',
    '<@U1>',
    '@here',
    '#general',
    '<https://a.example|Review it>',
    'www.a.example',
    'a。example',
    'https://',
    '`',
    '\n',
    '\u2028',
    '&lt;',
    '\u202e',
    '😀',
    ' ',
    'x'.repeat(99),
  ];
  const names = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((some) => some.join(''));
  fc.assert(
    fc.property(names, (name) => {
      const [words, ...rest] = textFor(name).split(/[\n\u2028]/);
      expect(rest).to.deep.equal([`<${LINK}|Review it>`]);
      expect(words).not.to.match(/[<>\u202e]|[@#.。]\w|:\/\//);
      expect(words.split('`')).to.have.length(7);
      expect(words.isWellFormed()).to.equal(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
