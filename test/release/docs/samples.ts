import { readFileSync } from 'node:fs';
import { newPostgresLocation, WITHOUT_POSTGRES } from '../../support/postgres.js';
import {
  cutShort,
  mediaSkipReason,
  recording,
  screenRecording,
  silence,
  speech,
} from '../../support/recordings.js';
import { BLOCKS } from './pages.js';
import type { Project } from './project.js';

export interface Sample {
  /** Sets up what the page takes for granted. What it returns is run in place of `code`. */
  given?(project: Project, code: string): unknown;
  /** Commands that show the effect, where the sample prints none. */
  afterwards?: string;
  prints: RegExp;
  skip?: string | false;
}

const codeOf = (start: string): string => BLOCKS.find(({ name }) => name.startsWith(start)).code;
const traffic = async ({ sh }: Project): Promise<void> =>
  void (await sh('holdpoint task add --prompt Hello --plan run-42; holdpoint worker --drain'));

/** `serve` would never return, and its usual port may be taken. */
async function servingOnAFreePort({ serve }: Project, code: string): Promise<string> {
  return code.replace(/^(npx )?holdpoint serve$/m, `curl --silent ${await serve()}/healthz`);
}

/** How each `sh`, `console` and `js` block is run, by page and first words. */
export const SAMPLES: Record<string, Sample> = {
  'README.md: npm install': {
    // The tests in test/package/ do the install.
    given: (_, code) => code.replace(/^npm install .*/, 'rm holdpoint.yaml'),
    prints: /\d+ scenarios passed/,
  },
  'README.md: npx holdpoint key create': { given: servingOnAFreePort, prints: /hp_.*"ok":true/s },
  'README.md: import OpenAI': { prints: /wren answered for \$0\.00028.*confirmation_required/s },
  'docs/audit.md: holdpoint audit heads': { given: traffic, prints: /2 entries/ },
  'docs/diff.md: git show': {
    given: (_, code) => code.replace(/^git show \S+/, "echo 'guardrails: { max_cost: 0 }'"),
    prints: /looser +guardrails\.max_cost/,
  },
  'docs/cli.md: holdpoint preflight': {
    given({ write }, code) {
      write('.env', 'LIVE_PROVIDER=false\nREGION=eu\n');
      write('run.yaml', 'images: 3\n');
      write('render', 'echo Rendering');
      return `chmod +x render\n${code}`;
    },
    prints: /run-42.*Rendering/s,
  },
  'docs/cli.md: holdpoint plan export': {
    given: traffic,
    afterwards: 'holdpoint plan show run-42 --store other.db --json',
    prints: /"spent": ?"0\.00028"/,
  },
  'docs/console.md: holdpoint key create': { given: servingOnAFreePort, prints: /hp_.*"ok":true/s },
  'docs/gates.md: holdpoint preflight': { prints: /may start/ },
  'docs/gateway.md: import OpenAI': {
    given: (_, code) => `${code}await openai.chat.completions.create({ model: 'auto', messages: [] });`,
    afterwards: 'holdpoint plan show ticket-42 --json',
    prints: /"spent": ?"0\.00028"/,
  },
  'docs/library.md: import { openHoldpoint }': { prints: /^atlas$/m },
  'docs/media.md: KEY=': {
    skip: mediaSkipReason(),
    async given({ provider, write, sh, serve }, code) {
      write('media.yaml', codeOf('docs/media.md: budgets:'));
      await sh('cat media.yaml >> holdpoint.yaml');
      write('audio.flac', readFileSync(speech('The meeting has moved to Friday.')));
      write('screen.webm', readFileSync(recording('webm', '-i', screenRecording())));
      provider.always({ model: 'scribe', text: 'Friday.', usage: { input: 2, output: 0 } });
      provider.always({ model: 'atlas', text: '{"description": "A window."}' });
      return code.replace('http://127.0.0.1:4100', await serve());
    },
    afterwards: 'holdpoint media status 20260301 --json; holdpoint task list --json',
    prints: /"audio": ?"analyzed",\s*"screen": ?"analyzed".*"status": ?"completed"/s,
  },
  'docs/operations.md: holdpoint store backup': {
    async given(project) {
      await traffic(project);
    },
    afterwards: 'holdpoint plan show run-42 --store restored.db --json',
    prints: /chain is whole.*"spent": ?"0\.00028"/s,
  },
  'docs/operations.md: holdpoint store copy': {
    skip: WITHOUT_POSTGRES,
    async given(project, code) {
      await traffic(project);
      return `target='${await newPostgresLocation()}'\n${code.replace(/postgres:\S+/, '"$target"')}`;
    },
    afterwards: 'holdpoint plan show run-42 --store "$target" --json',
    prints: /"spent": ?"0\.00028"/,
  },
  'docs/replay.md: holdpoint replay': {
    async given(project) {
      await traffic(project);
      await project.sh("sed 's/model: wren/model: atlas/' holdpoint.yaml > new.yaml");
    },
    prints: /wren.*atlas/,
  },
  'docs/retention.md: holdpoint store prune': {
    async given(project, code) {
      await traffic(project);
      return code.replaceAll('90d', '0m');
    },
    afterwards: 'cat history.jsonl; holdpoint audit verify',
    prints: /dry run.*Removed.*"event_type":"settlement".*chain is whole/s,
  },
  'docs/routing.md: holdpoint route': { prints: /atlas/ },
  'docs/tasks.md: cat > tasks.jsonl': { prints: /Scripted\./ },
  'docs/tasks.md: const worker': {
    given: (_, code) => `
      const holdpoint = (await import('holdpoint')).openHoldpoint();
      const myAgent = (prompt, { model }) => model + ' got ' + prompt;
      await holdpoint.tasks.add([{ id: 'one', prompt: 'Hello' }]);
      ${code}`,
    afterwards: 'holdpoint task show one',
    prints: /wren got Hello/,
  },
  'docs/own-steps.md: holdpoint test': { prints: /7 scenarios passed, 0 failed/ },
  'docs/own-steps.md: import { Then, When }': {
    given({ write }, code) {
      write('own.js', code);
      write(
        'own.feature',
        'Feature: F\nExample: E\nWhen a refund of $1,200 is asked for\nThen a manager must agree\n',
      );
      return '';
    },
    afterwards: 'holdpoint test own.feature --import own.js --policy examples/refund-agent/holdpoint.yaml',
    prints: /1 scenario passed, 0 failed/,
  },
  'docs/testing.md: holdpoint test': { prints: /\d+ scenarios passed.*is routed/s },
  'docs/testing.md: import * as cucumber': {
    // Support code is for Cucumber to load.
    given({ write }, code) {
      write('support.js', code);
      return '';
    },
    afterwards:
      'node node_modules/@cucumber/cucumber/bin/cucumber.js --import support.js examples/support-agent/features/switching-models.feature',
    prints: /(\d+) scenarios \(\1 passed\)/,
  },
  'docs/triage.md: $ holdpoint media triage': {
    skip: mediaSkipReason(),
    given({ write }) {
      const words = 'The meeting has moved to Friday, and the review of the budget comes a week later.';
      write('note.flac', readFileSync(speech(words)));
      write('quiet.flac', readFileSync(silence(2)));
      write('cut.mp3', readFileSync(cutShort(speech(words, 'mp3'))));
    },
    prints: /usable/,
  },
  'examples/runaway-agent/README.md: node examples': { prints: /8 calls\. The plan spent \$0\.22416/ },
  'examples/runaway-agent/README.md: node dist': { prints: /\d+ scenarios passed/ },
};

/** What the page tells the reader to put in the policy before its scenario passes. */
export const POLICIES: Record<string, string> = {
  'docs/adding-a-scenario.md':
    'models: { atlas: { price: { input: 3, output: 15 } } }\nrouting: { default_model: atlas }\nguardrails: { max_cost: 1 }',
};
