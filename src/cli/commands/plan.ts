import { existsSync } from 'node:fs';
import type { Holdpoint } from '../../app/holdpoint.js';
import type { GuardrailsInput } from '../../core/plans/guardrails.js';
import type { PlanView } from '../../engine/plans/plans.js';
import { commaSeparated } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openWithPolicyIfAny } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { counted, fieldRows, listed, table } from '../layout.js';
import type { Result } from '../result.js';

const plansOf = async (cli: Cli): Promise<Holdpoint['plans']> => (await openWithPolicyIfAny(cli)).plans;

async function load(cli: Cli, id: string, file: string): Promise<Result> {
  const given = await readData(cli, file, 'metadata_bytes');
  const { plans } = await openWithPolicyIfAny(cli, { makesStore: true });
  const metadata = accepted(await plans.load(id, given));
  const guardrails = metadata.guardrails ? 'its own guardrails' : "the policy's guardrails";
  const entries = counted(metadata.audit_trail.entries.length, 'audit entry', 'audit entries');
  const text = [`Loaded the plan "${id}". It has ${guardrails} and ${entries}.`];
  if (metadata.dropped)
    text.push(
      `The load dropped ${metadata.dropped.join(', ')}. To change one limit and keep the others, use "plan set".`,
    );
  return { json: metadata, text };
}

function guardrailValue(key: string, text: string): unknown {
  if (key === 'max_cost') return text.replace(/^\$/, '');
  if (key === 'call_caps' || key.startsWith('max_'))
    return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
  return commaSeparated(text);
}

/** Reads `max_cost=5`, `call_caps.image=3` or `required_confirmations=pay,deploy`. The engine checks the values. */
function guardrailsIn(pairs: readonly string[]): GuardrailsInput {
  const [limits, caps] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const pair of pairs) {
    const [, cap, key, text = ''] = /^(?:guardrails\.)?(call_caps\.)?([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw badInput(`"${pair}" sets nothing. Write KEY=VALUE, such as max_cost=5.`);
    const into = cap ? caps : limits;
    if (into.has(key)) throw badInput(`${key} is given twice. Keep one.`);
    into.set(key, guardrailValue(cap ? 'call_caps' : key, text));
  }
  return { ...(caps.size > 0 && { call_caps: Object.fromEntries(caps) }), ...Object.fromEntries(limits) };
}

function shown(cli: Cli, plan: PlanView): Result {
  const { guardrails, spent, held } = plan;
  const hasPolicy = existsSync(cli.policyFile);
  const fields = {
    ...plan,
    parent: plan.parent ?? undefined,
    guardrails: guardrails ?? (hasPolicy ? 'none' : "the policy's"),
    spent: `$${spent}`,
    held: `$${held}`,
  };
  return { json: plan, text: table(fieldRows(fields)) };
}

async function set(cli: Cli, id: string, pairs: string[]): Promise<Result> {
  const guardrails = guardrailsIn(pairs);
  return shown(cli, accepted(await (await plansOf(cli)).set(id, guardrails)));
}

async function stop(cli: Cli, id: string): Promise<Result> {
  const plan = accepted(await (await plansOf(cli)).stop(id));
  const text = `Stopped the plan "${id}" and its children. It has spent $${plan.spent}, and $${plan.held} is still held.`;
  return { json: plan, text: [text] };
}

async function list(cli: Cli): Promise<Result> {
  return listed((await plansOf(cli)).list(), 'This store has no plans.', {
    PLAN: ({ id }) => id,
    STEPS: ({ steps }) => steps,
    SPENT: ({ spent }) => `$${spent}`,
    HELD: ({ held }) => `$${held}`,
    'AUDIT ENTRIES': ({ audit_entries }) => audit_entries,
  });
}

const ID = { '<id>': "the plan's id" };

export const plan: CliCommand = {
  description: 'load, export and inspect plans',
  commands: {
    load: {
      description: "validate a plan's guardrails and audit trail, then write all of it or none",
      params: { ...ID, '<file>': 'the metadata, as JSON or YAML; - reads standard input' },
      run: load,
    },
    set: {
      description: "change some of a plan's guardrails, and keep the others",
      params: {
        ...ID,
        '<key=value...>': 'such as max_cost=5, call_caps.image=3 or required_confirmations=pay,deploy',
      },
      run: set,
    },
    export: {
      description: 'print a plan\'s metadata as JSON, which "plan load" reads',
      params: ID,
      run: async (cli, id: string) => ({ json: accepted(await (await plansOf(cli)).export(id)) }),
    },
    show: {
      description: 'show the guardrails in force for a plan, and what it has used',
      params: ID,
      run: async (cli, id: string) => shown(cli, accepted(await (await plansOf(cli)).show(id))),
    },
    stop: { description: 'halt a plan and its children for good', params: ID, run: stop },
    list: { description: 'list the plans in the store', run: list },
  },
};
