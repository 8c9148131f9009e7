import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it, type TestContext } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { browserSkipReason, launchBrowser } from '../support/browser.js';
import { closing, scratchFolder } from '../support/scratch.js';

const BIN = fileURLToPath(new URL('../../dist/cli/bin.js', import.meta.url));
const HOSTILE = `</pre></title><img src=x.png onerror=alert(1)><script>alert(2)</script>&amp;`;

const POLICY = `
revision: '${HOSTILE}'
routing: { mode: active, tiers: { plan: { model: sage, fallbacks: [understudy] } } }
guardrails: { max_cost: 2, max_steps: 9 }
gates:
  nightly:
    settings: { region: string }
    rules: [{ code: leaves_the_eu, require: settings.region == "eu", message: '${HOSTILE}' }]
`;

const FEATURE = `
Feature: Promises ${HOSTILE}
  Description ${HOSTILE}

  Rule: A ticket has a ceiling
    Scenario Outline: A dear call
      When the agent makes a call that could cost <cost>
      Then the call is refused with "budget_exhausted"
      Examples:
        | cost  |
        | $3.00 |
        | $1.50 |

  Rule: Tickets stay in Europe ${HOSTILE}
    Background:
      Given the policy says:
        """
        # ${HOSTILE}
        version: 1
        """
    Example: Abroad "${HOSTILE}\u202e
      Given the setting "region" is "${HOSTILE}"
      When the "nightly" preflight runs
      Then the run is refused with "leaves_the_eu"

  Rule: Planning gets the best model
    Example: It checks nothing
      When a "plan" task is routed

    Example: A queued task
      Given these tasks are queued:
        | id    | tier | prompt     |
        | draft | plan | ${HOSTILE} |
      When a worker runs what is due
      Then the task "draft" is completed
`;

function writeReport(): string {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'features'));
  writeFileSync(join(cwd, 'holdpoint.yaml'), POLICY);
  writeFileSync(join(cwd, 'features', 'promises (draft).feature'), FEATURE);
  const run = spawnSync(process.execPath, [BIN, 'test', '--report', 'report.html'], {
    cwd,
    encoding: 'utf8',
  });
  assert.match(run.stdout, /3 scenarios passed, 2 failed/, run.stdout + run.stderr);
  return pathToFileURL(join(cwd, 'report.html')).href;
}

describe('the report in a browser', { skip: browserSkipReason() }, () => {
  let browser: Browser;
  let url: string;
  before(async () => {
    url = writeReport();
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  async function open(test: TestContext, options: BrowserContextOptions = {}) {
    const page = closing(test, await browser.newPage(options));
    const requests: string[] = [];
    const complaints: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    await page.goto(url);
    return { page, requests, complaints };
  }

  const textOf = (page: Page, name: string) => page.locator('.example', { hasText: name }).innerText();

  it('is searched from the keyboard', async (test) => {
    const { page } = await open(test);
    const shown = page.locator('.example:visible');
    await page.keyboard.press('/');
    await page.keyboard.type('CEILING 3.00');
    assert.equal(await page.getByRole('status').innerText(), '1 of 5 examples match');
    assert.match(await shown.innerText(), /cost: \$3\.00/);

    await page.getByRole('searchbox').fill('understudy');
    assert.deepEqual(await page.locator('h2:visible').allInnerTexts(), ['Routing table']);
    await page.getByRole('searchbox').fill('zebra');
    assert.equal(await page.getByRole('status').innerText(), 'Nothing matches');
    await page.getByRole('searchbox').fill('');
    assert.equal(await shown.count(), 5);
  });

  it('highlights what was searched for, in any letter case, until the search is cleared', async (test) => {
    const { page } = await open(test);
    const highlighted = () => page.evaluate(`[...CSS.highlights.get('match')].map(String)`);
    await page.getByRole('searchbox').fill('CEILING $3.00');
    assert.deepEqual(new Set(await highlighted()), new Set(['ceiling', '$3.00']));
    await page.getByRole('searchbox').fill('');
    assert.deepEqual(await highlighted(), []);
  });

  it('shows what the engine answered, even where the example expected otherwise', async (test) => {
    const { page } = await open(test);
    assert.match(await textOf(page, 'cost: $3.00'), /Passes[^]*Refused[^]*Decided by guardrails\.max_cost/);
    assert.match(await textOf(page, 'cost: $1.50'), /Fails[^]*Allowed[^]*charged \$1\.50[^]*Fails here/);
    assert.match(await textOf(page, 'It checks nothing'), /Fails[^]*Goes to sage[^]*has no Then step/);
    assert.match(await textOf(page, 'A queued task'), /Task draft completed/);
  });

  it('leads from a failure at the top to its example', async (test) => {
    const { page } = await open(test);
    await page.getByRole('button', { name: 'Hide steps' }).click();
    await page.locator('#attention').getByRole('link', { name: 'A dear call' }).press('Enter');
    assert.match(await page.locator(':target').innerText(), /Fails here[^]*promises \(draft\)\.feature:12/);
  });

  it('keeps hostile text as text, and loads nothing', async (test) => {
    const { page, requests, complaints } = await open(test);
    for (const place of [
      'header',
      'nav',
      'h2',
      'h3',
      '.prose',
      'summary',
      '.step',
      '.block',
      'td',
      '.answer',
    ])
      assert.ok((await page.locator(place).allInnerTexts()).join().includes(HOSTILE), place);
    assert.deepEqual([await page.locator('img').count(), await page.locator('script').count()], [0, 1]);
    assert.doesNotMatch(await page.content(), /\u202e/);
    assert.deepEqual(requests, [url]);
    assert.deepEqual(complaints, []);
  });

  it('would run no script but its own', async (test) => {
    const { page } = await open(test);
    await assert.rejects(
      page.addScriptTag({ content: 'document.title = "taken"' }),
      /Content Security Policy/,
    );
  });

  it('fits a phone, and needs no script to be read', async (test) => {
    const { page } = await open(test, { javaScriptEnabled: false, viewport: { width: 340, height: 700 } });
    assert.equal(await page.locator('#verdict').innerText(), '✗ 2 of 5 examples fail');
    assert.equal(await page.locator('.answer:visible').count(), 5);
    assert.equal(await page.locator('#search').isVisible(), false);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 340);
  });
});
