import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { nonEmpty, refuseRepeatedOptions } from './arguments.js';
import type { ActionFactory, AddCommand, ProcessContext } from './cli.js';
import { addApproval } from './commands/approval.js';
import { addAudit } from './commands/audit.js';
import { addCharge } from './commands/charge.js';
import { addCheck } from './commands/check.js';
import { addConnect } from './commands/connect.js';
import { addCost } from './commands/cost.js';
import { addDiff } from './commands/diff.js';
import { addHook } from './commands/hook.js';
import { addInit } from './commands/init.js';
import { addKey } from './commands/key.js';
import { addMcp } from './commands/mcp.js';
import { addMedia } from './commands/media.js';
import { addModels } from './commands/models.js';
import { addPlan } from './commands/plan.js';
import { addPreflight } from './commands/preflight.js';
import { addReplay } from './commands/replay.js';
import { addRoute } from './commands/route.js';
import { addServe } from './commands/serve.js';
import { addSpend } from './commands/spend.js';
import { addSteps } from './commands/steps.js';
import { addStore } from './commands/store.js';
import { addTask } from './commands/task.js';
import { addTest } from './commands/test.js';
import { addWebhook } from './commands/webhook.js';
import { addWorker } from './commands/worker.js';
import type { Result } from './result.js';

/** In the order of `--help`. */
const COMMANDS: readonly AddCommand[] = [
  addInit,
  addCheck,
  addTest,
  addDiff,
  addSteps,
  addPreflight,
  addRoute,
  addModels,
  addCost,
  addCharge,
  addSpend,
  addPlan,
  addApproval,
  addWebhook,
  addAudit,
  addKey,
  addServe,
  addConnect,
  addHook,
  addMcp,
  addTask,
  addWorker,
  addMedia,
  addReplay,
  addStore,
];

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
      const { policy, store } = program.opts<{ policy: string; store?: string }>();
      const policyFile = resolve(context.cwd, policy);
      finish(await handler({ ...context, policyName: policy, policyFile, store, json }, ...parsed));
    };
  for (const add of COMMANDS) add(program, action);
  refuseRepeatedOptions(program);
  return program;
}
