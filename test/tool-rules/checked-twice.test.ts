// The gateway checks a tool call in the model's reply, and a hook checks it again where it runs. It must not count
// twice or need two approvals. The id that it had in the reply says which call it is.
import { it } from 'node:test';
import { expect } from 'chai';
import { startRun } from './run.js';

const POLICY = `
tools:
  rules:
    - { name: payments, tool: pay, decision: ask }
    - { name: one_text, tool: send_sms, more_than: 1, decision: deny }
    - { name: no_mail_after_web, tool: send_email, after: fetch_page, decision: deny }
    - { name: no_upload_after_shell, tool: upload, after: Bash, decision: deny }
    - { name: large_credits, tool: credit, args: { amount: double }, when: args.amount > 50, decision: deny }`;

const TWO_TEXTS =
  'tools: { rules: [{ name: two_texts, tool: [send_sms, text], more_than: 2, decision: deny }] }';

const call = (name, id?, given = {}) => ({ name, id, arguments: given });
const [search, edit, text] = [call('search', 'a'), call('edit', 'b'), call('send_sms', 't')];
const others = (length) => Array.from({ length }, (_, index) => call(`tool_${index}`, `other-${index}`));

// What happens, the replies, the hook's checks, and how many tool calls that makes.
for (const [what, replies, checks, count] of [
  ['one call of a reply', [[search, edit]], [[search]], 2],
  ['both, in another order', [[search, edit]], [[edit, search]], 2],
  ['a call with another id', [[search, edit]], [[call('search', 'c')]], 3],
  ['a call with no id', [[search, edit]], [[call('search')]], 3],
  ['one id twice at once', [[search, edit]], [[search, search]], 3],
  ['one id twice, with another between', [[search, edit]], [[search, call('read')], [edit], [search]], 4],
  ['a call that 31 others have followed', [[search], others(31)], [[search]], 32],
  ['a call that 32 others have followed', [[search], others(32)], [[search]], 34],
  ['the first call of a long reply', [others(40)], [others(1)], 40],
  ['a call after 32 that only the hook saw', [[search]], [others(32), [search]], 33],
]) {
  it(`counts ${count} when the hook checks ${what}`, async () => {
    const { reply, hook, counted } = startRun(POLICY);
    for (const tools of replies) await reply(tools);
    for (const calls of checks) expect(await hook(calls)).to.equal('allowed');
    expect(await counted()).to.equal(count);
  });
}

it("lets a subagent's hook know the calls of the whole run", async () => {
  const { reply, hook, counted } = startRun(POLICY);
  await reply([search]);
  await hook([search], { run: { id: 'r-1', agent: 'scout' } });
  expect(await counted()).to.equal(1);
});

const [mail, page] = [call('send_email', 'a'), call('fetch_page', 'b')];
const credit = (amount) => call('credit', 'a', { amount });

// A rule on order or counts keeps its first answer, and any other is asked again. The verdict is the last check's.
for (const [what, replies, checks, verdict, policy = POLICY] of [
  [
    'the last call that a plan may make',
    [[search]],
    [[search]],
    'allowed',
    'guardrails: { max_tool_calls: 1 }',
  ],
  ['the one text that is allowed', [[text]], [[text]], 'allowed'],
  ['a second text', [[text]], [[call('send_sms', 'b')]], 'one_text'],
  ['a text under the id of a search', [[text, search]], [[call('send_sms', 'a')]], 'one_text'],
  ['a credit that has grown', [[credit(10)]], [[credit(99)]], 'large_credits'],
  ['mail under the id of a note', [[page, call('note', 'a')]], [[mail]], 'no_mail_after_web'],
  ['mail that was allowed before a page was read', [[mail], [page]], [[mail]], 'allowed'],
  [
    'an upload after a call that only the hook knew as Bash',
    [[search, call('exec_command', 'b')]],
    [[call('Bash', 'b')], [call('upload')]],
    'no_upload_after_shell',
  ],
  ['a second of two texts', [[text, search]], [[text], [call('send_sms')]], 'allowed', TWO_TEXTS],
  ['a second of two texts beside the first', [[text]], [[text, call('send_sms')]], 'allowed', TWO_TEXTS],
  [
    'a second of two texts, when the first has another name at the hook',
    [[text, search]],
    [[call('text', 't')], [call('send_sms')]],
    'allowed',
    TWO_TEXTS,
  ],
  [
    'a third of two texts, when the first has another name at the hook',
    [[text, call('send_sms')]],
    [[call('text', 't')], [call('send_sms')]],
    'two_texts',
    TWO_TEXTS,
  ],
]) {
  it(`answers with ${verdict} the hook's check of ${what}`, async () => {
    const { reply, hook } = startRun(policy);
    for (const tools of replies) await reply(tools);
    for (const calls of checks.slice(0, -1)) await hook(calls);
    expect(await hook(checks.at(-1))).to.equal(verdict);
  });
}

const asking = (...rules) => `tools: { rules: [${rules.map((rule) => `{ ${rule}, decision: ask }`)}] }`;
const payment = call('pay', 'p');

for (const [what, checked, verdict, change = '{}'] of [
  ['the payment', payment, 'allowed'],
  ['a payment under the id of a search', call('pay', 'a'), 'confirmation_required'],
  [
    'the payment, once a second rule asks about it',
    payment,
    'confirmation_required',
    asking('name: payments, tool: pay', 'name: audits, tool: pay'),
  ],
]) {
  it(`after a grant at the gateway, answers ${what} with ${verdict}`, async () => {
    const { reply, hook, answer, changePolicy } = startRun(POLICY);
    await reply([payment]);
    await answer('grant');
    expect(await reply([payment, search])).to.equal('allowed');
    changePolicy(change);
    expect(await hook([checked])).to.equal(verdict);
  });
}

it('makes a call that a rule allowed wait, once that rule has come to ask', async () => {
  const { reply, hook, changePolicy } = startRun(
    'tools: { rules: [{ name: looks, tool: search, decision: allow }] }',
  );
  await reply([search]);
  changePolicy(asking('name: looks, tool: search'));
  expect(await hook([search])).to.equal('confirmation_required');
});
