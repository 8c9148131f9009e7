import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { nonEmpty } from './arguments.js';
import type { ActionFactory, ProcessContext } from './cli.js';
import { COMMANDS } from './commands/index.js';
import type { Result } from './result.js';

interface CommonOptions {
  readonly policy: string;
  readonly store?: string;
}

interface Hooks {
  readonly json: boolean;
  /** Takes what the parser would print. */
  readonly write: (text: string) => void;
  readonly finish: (result: Result) => void;
}

const CLOSING_HELP = `
Exit status: 0 allowed or passed; 1 refused, blocked or failed; 2 bad usage,
input or policy; 3 an outage or a bug.

To begin: holdpoint init, then holdpoint test.`;

export function version(): string {
  return (createRequire(import.meta.url)('holdpoint/package.json') as { version: string }).version;
}

export function createProgram(context: ProcessContext, { json, write, finish }: Hooks): Command {
  const program = new Command('holdpoint')
    .description('Checks around AI agents that validate everything first, then write or spend.')
    .version(version(), '-V, --version', 'print the version')
    .option('--policy <file>', 'the policy', nonEmpty, 'holdpoint.yaml')
    .option(
      '--store <location>',
      'a SQLite path, a postgres:// URL or "memory" (default: HOLDPOINT_STORE, else .holdpoint/state.db beside the policy)',
      nonEmpty,
    )
    .option('--json', 'print one JSON document')
    .addHelpText('after', CLOSING_HELP)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: write, writeErr: write })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  const action: ActionFactory =
    (handler) =>
    async (...parsed) => {
      const { policy, store } = program.opts<CommonOptions>();
      const policyFile = resolve(context.cwd, policy);
      finish(await handler({ ...context, policyName: policy, policyFile, store, json }, ...parsed));
    };
  for (const add of COMMANDS) add(program, action);
  return program;
}
