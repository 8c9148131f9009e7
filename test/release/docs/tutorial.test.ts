import assert from 'node:assert/strict';
import { it } from 'node:test';
import { BLOCKS } from './pages.js';
import { openProject } from './project.js';

/** The names under which the tutorial says to save its blocks. */
const FILES = { gherkin: 'features/accounts.feature', js: 'agent.mjs' };

/** Each line that the tutorial shows must be printed. `…` stands for any text. */
function assertShown(printed: string, shown: string): void {
  for (const line of shown.trim().split('\n')) {
    const parts = line.split('…').map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    assert.match(printed, new RegExp(parts.join('.*')));
  }
}

it('takes a reader from an empty folder to a guarded call, with no API key', async (test) => {
  const { provider, write, sh } = await openProject(test);
  await sh('rm -r package.json holdpoint.yaml examples');
  const blocks = BLOCKS.filter(({ page }) => page === 'docs/tutorial.md');
  let printed = '';

  for (const [at, { language, code }] of blocks.entries()) {
    if (language === 'text') {
      assertShown(printed, code);
    } else if (language === 'yaml') {
      const policy = await sh('cat holdpoint.yaml');
      write('holdpoint.yaml', policy.replace(/^ {2}rules:\n/m, `$&    ${code}`));
    } else if (language === 'sh') {
      // Holdpoint is installed here already; the tests in test/package/ install it from a tarball.
      const script = code.replace(/^npm install .*/m, '').replace(/\bID\b/, /apr_\w+/.exec(printed)?.[0]);
      const mustFail = blocks[at + 1].code.startsWith('It should have been refused');
      printed = await sh(`unset OPENAI_API_KEY\n${mustFail ? `if ${script} then exit 1; fi` : script}`);
    } else {
      write(FILES[language], code);
    }
  }

  assert.match(await sh('holdpoint audit export'), /"budget_exhausted"/);
  assert.deepEqual(provider.requests, []);
});
