import type { PreflightInputs, PreflightResult } from '../../core/gates/preflight.js';
import type { Policy } from '../../core/policy.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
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

async function inputsFor(
  cli: Cli,
  { gates }: Policy,
  gate: string,
  { settings, request }: PreflightOptions,
): Promise<PreflightInputs> {
  const isDeclared = (key: string): boolean => gates.get(gate)?.settings.has(key.toLowerCase()) ?? false;
  return {
    settings: settings === undefined ? {} : await readGateInputs(cli, settings, isDeclared),
    request: request === undefined ? {} : await readGateInputs(cli, request),
  };
}

async function decide(cli: Cli, gate: string, options: PreflightOptions): Promise<PreflightResult> {
  if (options.start !== undefined) {
    const engine = await openEngine(cli, { policy: true, makesStore: true });
    return engine.startPlan(gate, options.start, await inputsFor(cli, engine.policy, gate, options));
  }
  // Pipelines run this before every job, so it loads none of the engine that it has no use for.
  const { loadPolicy } = await import('../../app/configure.js');
  const { runGate } = await import('../../core/gates/preflight.js');
  const limits = await limitsOf(cli);
  const policy = loadPolicy({ file: cli.policyFile }, { limits, warn: (message) => warn(cli, message) });
  return runGate({ policy, limits }, gate, await inputsFor(cli, policy, gate, options)).result;
}

async function run(cli: Cli, gate: string, options: PreflightOptions): Promise<Result> {
  const { settings, request, start } = options;
  if (settings === STANDARD_INPUT && request === STANDARD_INPUT) {
    throw badInput('Only one of --settings and --request can read standard input. Put the other in a file.');
  }
  const result = await decide(cli, gate, options);
  const text = describe(gate, result, start);
  const fault = result.failures.find(({ code }) => BAD_INPUT.has(code));
  if (!fault) return { status: result.ok ? EXIT.ok : EXIT.refused, json: result, text };
  const error = { code: fault.code, message: fault.message };
  return { status: EXIT.badInput, json: { ...result, error }, text: [], complaint: text.join('\n') };
}

export const preflight: CliCommand = {
  description: 'ask a gate whether a run may start',
  params: {
    '<gate>': "a name under the policy's gates",
    '--settings <file>': 'the settings, as YAML, JSON or .env; - reads standard input',
    '--request <file>': 'what the run asks for, in the same formats',
    '--start <plan>': 'if the gate passes, open this plan with what the gate grants',
  },
  run,
};
