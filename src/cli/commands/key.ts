import { Option } from 'commander';
import { ROLES } from '../../core/caller.js';
import type { KeyInput } from '../../modules/access/keys.js';
import { collect } from '../../engine/collect.js';
import { nonEmpty, repeatable } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listing } from '../layout.js';
import { warn } from '../output.js';
import type { Result } from '../result.js';

interface CreateOptions extends Omit<KeyInput, 'name' | 'labels'> {
  readonly label?: readonly string[];
}

async function create(cli: Cli, name: string, { label, ...options }: CreateOptions): Promise<Result> {
  const { parseLabels } = await import('../../core/labels.js');
  const labels = label && accepted(parseLabels(label));
  const needs = { policy: options.budget !== undefined || labels !== undefined, makesStore: true };
  const created = accepted(
    await withEngine(cli, needs, ({ keys }) => keys.create({ name, labels, ...options })),
  );
  for (const warning of created.warnings) warn(cli, warning);
  // The key alone is on standard output, so that a script can capture it.
  return {
    json: created,
    text: [created.key],
    complaint: 'This key is shown once. Only its hash is stored.',
  };
}

async function list(cli: Cli): Promise<Result> {
  const all = await withEngine(cli, EXISTING_STORE, ({ keys }) => collect(keys.list()));
  const rows = all.map(({ name, role, budget, plan, revoked_at, suspended_at }) => [
    name,
    role,
    budget ?? '-',
    plan ?? '-',
    revoked_at ? 'revoked' : suspended_at ? 'suspended' : 'active',
  ]);
  return {
    json: all,
    text: listing(['NAME', 'ROLE', 'BUDGET', 'PLAN', 'STATUS'], rows, 'This store has no keys.'),
  };
}

async function revoke(cli: Cli, name: string): Promise<Result> {
  return {
    json: accepted(await withEngine(cli, EXISTING_STORE, ({ keys }) => keys.revoke(name))),
    text: [`Revoked the key "${name}".`],
  };
}

async function suspend(cli: Cli, name: string): Promise<Result> {
  return {
    json: accepted(await withEngine(cli, EXISTING_STORE, ({ keys }) => keys.suspend(name))),
    text: [`Suspended the key "${name}". To undo that: holdpoint key resume ${name}`],
  };
}

async function resume(cli: Cli, name: string): Promise<Result> {
  return {
    json: accepted(await withEngine(cli, EXISTING_STORE, ({ keys }) => keys.resume(name))),
    text: [`Resumed the key "${name}".`],
  };
}

export const addKey: AddCommand = (program, action) => {
  const key = program.command('key').description("create, list, suspend and revoke the server's keys");
  key
    .command('create')
    .description('make a key, and show it once')
    .argument('<name>', 'the name that the audit trail records')
    .addOption(new Option('--role <role>', 'what the key may reach').choices(ROLES).makeOptionMandatory())
    .option('--budget <name>', "one of the policy's budgets, which all of its calls are charged to", nonEmpty)
    .option('--plan <id>', 'the one plan in which it acts, with the children that it opens', nonEmpty)
    .option('--label <name=value>', 'a label that all of its requests carry (repeatable)', repeatable)
    .action(action(create));
  key.command('list').description('list the keys by name').action(action(list));
  key
    .command('revoke')
    .description('refuse a key from its next request on')
    .argument('<name>', "the key's name")
    .action(action(revoke));
  key
    .command('suspend')
    .description('refuse a key until it is resumed')
    .argument('<name>', "the key's name")
    .action(action(suspend));
  key
    .command('resume')
    .description('let a suspended key work again')
    .argument('<name>', "the key's name")
    .action(action(resume));
};
