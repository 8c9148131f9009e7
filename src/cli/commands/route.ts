import { isMapping } from '../../core/json.js';
import type { Needs } from '../../core/routing/capabilities.js';
import { parseLabels } from '../../text/labels.js';
import { repeatable } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { EXIT, type Result } from '../result.js';

interface RouteOptions {
  readonly tier?: string;
  readonly model?: string;
  readonly workerModel?: string;
  readonly pin?: boolean;
  readonly request?: string;
  readonly label?: readonly string[];
}

const PROMPT_KEYS = ['messages', 'input', 'system', 'instructions', 'prompt', 'tools', 'functions'];
const LIST_KEYS = ['messages', 'tools', 'functions'];

/** Refuses a file that is not a provider request: it would seem to need nothing, so every model would qualify. */
async function readNeeds(cli: Cli, file: string): Promise<Needs> {
  const body = await readData(cli, file, 'file_bytes');
  if (!isMapping(body) || !PROMPT_KEYS.some((key) => key in body)) {
    throw badInput(
      'The request has no "messages" or "input". Give --request the body of an OpenAI or Anthropic request, such as {"messages": [{"role": "user", "content": "Hello"}]}.',
    );
  }
  const mistyped = LIST_KEYS.find((key) => !Array.isArray(body[key] ?? []));
  if (mistyped) throw badInput(`The request's "${mistyped}" must be a list. Put its items in [ ].`);
  const { requestNeeds } = await import('../../gateway/apis/common/estimate.js');
  return requestNeeds(body);
}

async function run(
  cli: Cli,
  { tier, model, workerModel, pin, request, label = [] }: RouteOptions,
): Promise<Result> {
  const { labelsOf } = await import('../../core/labels.js');
  const engine = await openEngine(cli, { policy: true });
  if (pin && (workerModel ?? engine.policy.routing.default_model) === null) {
    throw badInput('--pin needs a model to pin. Add --worker-model, or set routing.default_model.');
  }
  const needs = request === undefined ? undefined : await readNeeds(cli, request);
  const labels = accepted(parseLabels(label));
  accepted(labelsOf({ policy: engine.policy, caller: {} }, labels));
  const decision = engine.route({ tier, model, worker_model: workerModel, pin, needs, labels });
  const { source, chosen_model, reason } = decision;
  const blocked = source === 'capability_blocked';
  const outcome = chosen_model === null ? 'has no model' : `goes to "${chosen_model}"`;
  return {
    status: blocked ? EXIT.refused : EXIT.ok,
    json: decision,
    text: [
      `The task ${blocked ? 'is blocked' : outcome} (${source}).`,
      reason,
      ...decision.passed_over.map((each) => `Passed over ${each.model}: ${each.reason}`),
    ],
  };
}

export const route: CliCommand = {
  description: 'say which model a task would go to, and why',
  params: {
    '--tier <name>': 'the task\'s tier (default: "default")',
    '--model <name>': 'a model that the task names outright',
    '--worker-model <name>': "the worker's default model (default: routing.default_model)",
    '--pin': "run everything on the worker's model",
    '--request <file>': 'an OpenAI or Anthropic request body; - reads standard input',
    '--label <name=value>': { help: 'a label that the task carries (repeatable)', parse: repeatable },
  },
  run,
};
