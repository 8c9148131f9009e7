import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Holdpoint } from '../../app/holdpoint.js';
import type { GuardrailsInput } from '../../core/plans/guardrails.js';
import { collect } from '../../engine/collect.js';
import type { PlanView } from '../../engine/plans/plans.js';
import type { AddCommand, Cli } from '../cli.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { counted, fieldRows, listing, table } from '../layout.js';
import { withPolicyIfAny } from '../optional-policy.js';
import type { Result } from '../result.js';

function withPlans<T>(
  cli: Cli,
  work: (plans: Holdpoint['plans']) => Promise<T>,
  makesStore = false,
): Promise<T> {
  return withPolicyIfAny(cli, ({ plans }) => work(plans), makesStore);
}

async function load(cli: Cli, id: string, file: string): Promise<Result> {
  const given = await readData(cli, file, 'metadata_bytes');
  const metadata = accepted(await withPlans(cli, (plans) => plans.load(id, given), true));
  const guardrails = metadata.guardrails ? 'its own guardrails' : "the policy's guardrails";
  const entries = counted(metadata.audit_trail.entries.length, 'audit entry', 'audit entries');
  const text = [`Loaded the plan "${id}". It has ${guardrails} and ${entries}.`];
  if (metadata.dropped)
    text.push(
      `The load dropped ${metadata.dropped.join(', ')}. To change one limit and keep the others, use "plan set".`,
    );
  return { json: metadata, text };
}

/** Reads `max_cost=5`, `call_caps.image=3` or `required_confirmations=pay,deploy`. The engine checks the values. */
function guardrailsIn(pairs: readonly string[]): GuardrailsInput {
  const [limits, caps] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const pair of pairs) {
    const [, cap, key, text = ''] = /^(?:guardrails\.)?(call_caps\.)?([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw badInput(`"${pair}" sets nothing. Write KEY=VALUE, such as max_cost=5.`);
    const into = cap ? caps : limits;
    if (into.has(key)) throw badInput(`${key} is given twice. Keep one.`);
    if (key === 'max_cost') into.set(key, text.replace(/^\$/, ''));
    else if (cap || key.startsWith('max_')) into.set(key, /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);
    else
      into.set(
        key,
        text
          .split(',')
          .map((name) => name.trim())
          .filter(Boolean),
      );
  }
  return { ...(caps.size > 0 && { call_caps: Object.fromEntries(caps) }), ...Object.fromEntries(limits) };
}

async function set(cli: Cli, id: string, pairs: string[]): Promise<Result> {
  const guardrails = guardrailsIn(pairs);
  return shown(cli, accepted(await withPlans(cli, (plans) => plans.set(id, guardrails))));
}

async function exportMetadata(cli: Cli, id: string): Promise<Result> {
  return { json: accepted(await withPlans(cli, (plans) => plans.export(id))) };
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

async function show(cli: Cli, id: string): Promise<Result> {
  return shown(cli, accepted(await withPlans(cli, (plans) => plans.show(id))));
}

async function stop(cli: Cli, id: string): Promise<Result> {
  const plan = accepted(await withPlans(cli, (plans) => plans.stop(id)));
  return {
    json: plan,
    text: [
      `Stopped the plan "${id}" and its children. It has spent $${plan.spent}, and $${plan.held} is still held.`,
    ],
  };
}

async function list(cli: Cli): Promise<Result> {
  const all = await withPlans(cli, (plans) => collect(plans.list()));
  const rows = all.map((plan) => [
    plan.id,
    plan.steps,
    `$${plan.spent}`,
    `$${plan.held}`,
    plan.audit_entries,
  ]);
  const headings = ['PLAN', 'STEPS', 'SPENT', 'HELD', 'AUDIT ENTRIES'];
  return { json: all, text: listing(headings, rows, 'This store has no plans.') };
}

export const addPlan: AddCommand = (program, action) => {
  const plan = program.command('plan').description('load, export and inspect plans');
  const onPlan = (name: string, description: string): Command =>
    plan.command(name).description(description).argument('<id>', "the plan's id");
  onPlan('load', "validate a plan's guardrails and audit trail, then write all of it or none")
    .argument('<file>', 'the metadata, as JSON or YAML; - reads standard input')
    .action(action(load));
  onPlan('set', "change some of a plan's guardrails, and keep the others")
    .argument('<key=value...>', 'such as max_cost=5, call_caps.image=3 or required_confirmations=pay,deploy')
    .action(action(set));
  onPlan('export', 'print a plan\'s metadata as JSON, which "plan load" reads').action(
    action(exportMetadata),
  );
  onPlan('show', 'show the guardrails in force for a plan, and what it has used').action(action(show));
  onPlan('stop', 'halt a plan and its children for good').action(action(stop));
  plan.command('list').description('list the plans in the store').action(action(list));
};
