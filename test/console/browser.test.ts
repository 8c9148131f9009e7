import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import OpenAI from 'openai';
import { serve } from '../../src/serve.js';
import { startScriptedProvider } from '../../src/testing/index.js';
import { browserSkipReason, launchBrowser } from '../support/browser.js';
import { closing } from '../support/scratch.js';

const REFUND = { name: 'issue_refund', arguments: { amount: 40, note: `<img src=x>${'w'.repeat(200)}` } };

it(
  'lets an operator grant a withheld tool call by keyboard, on a phone',
  { skip: browserSkipReason() },
  async (test) => {
    const browser = closing(test, await launchBrowser());
    const provider = closing(test, await startScriptedProvider());
    const document = {
      providers: { main: { api: 'openai', base_url: provider.url } },
      models: { atlas: { provider: 'main', max_output_tokens: 1000, price: { input: 3, output: 15 } } },
      guardrails: { max_cost: 5, required_confirmations: ['issue_refund'] },
    };
    const log = new PassThrough().resume();
    const { url, holdpoint } = closing(
      test,
      await serve({ policy: { document }, store: 'memory', port: 0, log }),
    );
    const keyFor = async (name, role) => (await holdpoint.keys.create({ name, role })).value.key;
    const client = new OpenAI({
      baseURL: `${url}/v1`,
      apiKey: await keyFor('helper', 'agent'),
      defaultHeaders: { 'x-holdpoint-plan': 'ticket' },
    });
    const ask = () =>
      client.chat.completions.create({ model: 'atlas', messages: [{ role: 'user', content: 'Refund me.' }] });
    async function waitForReply() {
      for (; ; await sleep(50, undefined, { signal: test.signal })) {
        const reply = await ask().catch((error) => error);
        if (reply.code !== 'confirmation_required') return reply;
      }
    }
    provider.script({ tools: [REFUND] });
    expect((await ask().catch((error) => error)).code).to.equal('confirmation_required');
    const waiting = waitForReply();

    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    const complaints = [];
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()),
    );
    const stranger = await page.goto(url);
    expect(stranger.status()).to.equal(401);
    expect(stranger.headers()['cache-control']).to.equal('no-store');
    expect(stranger.headers()['content-security-policy']).to.match(
      /default-src 'none'.*frame-ancestors 'none'/,
    );
    await page.getByLabel('Operator key').fill(await keyFor('desk', 'operator'));
    await page.keyboard.press('Enter');
    expect(JSON.parse(await page.locator('pre').innerText())).to.deep.equal(REFUND.arguments);
    await page.waitForLoadState();
    expect(await page.evaluate('[document.cookie, document.documentElement.scrollWidth]')).to.deep.equal([
      '',
      360,
    ]);

    const focused = page.getByRole('button', { name: 'Grant issue_refund' }).and(page.locator(':focus'));
    for (let presses = 0; presses < 20 && !(await focused.count()); presses++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('status').innerText()).to.contain('issue_refund was granted by desk');

    const [{ function: called }] = (await waiting).choices[0].message.tool_calls;
    expect({ name: called.name, arguments: JSON.parse(called.arguments) }).to.deep.equal(REFUND);
    expect(provider.requests).to.have.length(1);
    expect(complaints).to.deep.equal([]);
  },
);
