import type { Command } from 'commander';
import { collect } from '../../engine/collect.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { readData } from '../input.js';
import { counted, fieldRows, listing, table } from '../layout.js';
import type { Result } from '../result.js';

async function load(cli: Cli, id: string, file: string): Promise<Result> {
  const given = await readData(cli, file, 'metadata_bytes');
  const metadata = accepted(
    await withEngine(cli, { policy: false, makesStore: true }, ({ plans }) => plans.load(id, given)),
  );
  const guardrails = metadata.guardrails ? 'its own guardrails' : "the policy's guardrails";
  const entries = counted(metadata.audit_trail.entries.length, 'audit entry', 'audit entries');
  return { json: metadata, text: [`Loaded the plan "${id}". It has ${guardrails} and ${entries}.`] };
}

async function exportMetadata(cli: Cli, id: string): Promise<Result> {
  return { json: accepted(await withEngine(cli, EXISTING_STORE, ({ plans }) => plans.export(id))) };
}

async function show(cli: Cli, id: string): Promise<Result> {
  const plan = accepted(await withEngine(cli, EXISTING_STORE, ({ plans }) => plans.show(id)));
  const { guardrails, spent, held } = plan;
  const shown = {
    ...plan,
    parent: plan.parent ?? undefined,
    guardrails: guardrails ?? "the policy's",
    spent: `$${spent}`,
    held: `$${held}`,
  };
  return { json: plan, text: table(fieldRows(shown)) };
}

async function stop(cli: Cli, id: string): Promise<Result> {
  const plan = accepted(await withEngine(cli, EXISTING_STORE, ({ plans }) => plans.stop(id)));
  return {
    json: plan,
    text: [
      `Stopped the plan "${id}" and its children. It has spent $${plan.spent}, and $${plan.held} is still held.`,
    ],
  };
}

async function list(cli: Cli): Promise<Result> {
  const all = await withEngine(cli, EXISTING_STORE, ({ plans }) => collect(plans.list()));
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
  onPlan('export', 'print a plan\'s metadata as JSON, which "plan load" reads').action(
    action(exportMetadata),
  );
  onPlan('show', "show a plan's guardrails and what it has used").action(action(show));
  onPlan('stop', 'halt a plan and its children for good').action(action(stop));
  plan.command('list').description('list the plans in the store').action(action(list));
};
