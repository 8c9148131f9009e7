import type { PreflightInputs, PreflightResult } from '../../core/gates/preflight.js';
import type { Policy } from '../../core/policy.js';
import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { withEngine } from '../engine.js';
import { badInput } from '../failure.js';
import { limitsOf, readGateInputs, STANDARD_INPUT } from '../input.js';
import { fieldRows, section } from '../layout.js';
import { warn } from '../output.js';
import { EXIT, type Result } from '../result.js';

interface PreflightOptions {
  readonly settings?: string;
  readonly request?: string;
  readonly start?: string;
}

// These codes mean bad input (exit 2). Any other failure is the gate's refusal (exit 1).
const BAD_INPUT = new Set(['input_unknown', 'unknown_gate', 'invalid_request']);

function describe(gate: string, { ok, failures, budget_summary }: PreflightResult, plan?: string): string[] {
  return [
    ok ? `The gate "${gate}" passed. The run may start.` : 'The run may not start.',
    ...(ok && plan !== undefined ? [`The plan "${plan}" is open.`] : []),
    ...failures.flatMap(({ code, message, selector_path }) => [
      '',
      `  ${code}${selector_path === null ? '' : ` (${selector_path})`}`,
      `    ${message.trimEnd().replaceAll('\n', '\n    ')}`,
    ]),
    ...section('Summary', fieldRows(budget_summary ?? {})),
  ];
}

/** Pipelines run this before every job, so it loads none of the engine that it has no use for. */
async function runAlone(
  cli: Cli,
  gate: string,
  inputsFor: (policy: Policy) => Promise<PreflightInputs>,
): Promise<PreflightResult> {
  const [{ loadPolicy }, { runGate }, limits] = await Promise.all([
    import('../../app/configure.js'),
    import('../../core/gates/preflight.js'),
    limitsOf(cli),
  ]);
  const policy = loadPolicy({ file: cli.policyFile }, { limits, warn: (message) => warn(cli, message) });
  return runGate({ policy, limits }, gate, await inputsFor(policy)).result;
}

async function preflight(cli: Cli, gate: string, options: PreflightOptions): Promise<Result> {
  const { settings, request, start } = options;
  if (settings === STANDARD_INPUT && request === STANDARD_INPUT) {
    throw badInput('Only one of --settings and --request can read standard input. Put the other in a file.');
  }
  async function inputsFor({ gates }: Policy): Promise<PreflightInputs> {
    const isDeclared = (key: string): boolean => gates.get(gate)?.settings.has(key.toLowerCase()) ?? false;
    return {
      settings: settings === undefined ? {} : await readGateInputs(cli, settings, isDeclared),
      request: request === undefined ? {} : await readGateInputs(cli, request),
    };
  }
  const result =
    start === undefined
      ? await runAlone(cli, gate, inputsFor)
      : await withEngine(cli, { policy: true, makesStore: true }, async (engine) =>
          engine.startPlan(gate, start, await inputsFor(engine.policy)),
        );
  const text = describe(gate, result, start);
  const fault = result.failures.find(({ code }) => BAD_INPUT.has(code));
  if (!fault) return { status: result.ok ? EXIT.ok : EXIT.refused, json: result, text };
  const error = { code: fault.code, message: fault.message };
  return { status: EXIT.badInput, json: { ...result, error }, text: [], complaint: text.join('\n') };
}

export const addPreflight: AddCommand = (program, action) => {
  program
    .command('preflight')
    .description('ask a gate whether a run may start')
    .argument('<gate>', "a name under the policy's gates")
    .option('--settings <file>', 'the settings, as YAML, JSON or .env; - reads standard input', nonEmpty)
    .option('--request <file>', 'what the run asks for, in the same formats', nonEmpty)
    .option('--start <plan>', 'if the gate passes, open this plan with what the gate grants', nonEmpty)
    .action(action(preflight));
};
