import { ROLES } from '../../core/caller.js';
import type { KeyInput } from '../../modules/access/keys.js';
import { parseLabels } from '../../text/labels.js';
import { repeatable } from '../arguments.js';
import type { CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listed } from '../layout.js';
import { warn } from '../output.js';

interface CreateOptions extends Omit<KeyInput, 'name' | 'labels' | 'speaks_for_user'> {
  readonly speaksForUser?: boolean;
  readonly label?: readonly string[];
}

const create: CliCommand = {
  description: 'make a key, and show it once',
  params: {
    '<name>': 'the name that the audit trail records',
    '--role <role>': { help: 'what the key may reach', choices: ROLES, required: true },
    '--budget <name>': "one of the policy's budgets, which all of its calls are charged to",
    '--plan <id>': 'the one plan in which it acts, with the children that it opens',
    '--label <name=value>': {
      help: 'a label that all of its requests carry (repeatable)',
      parse: repeatable,
    },
    '--speaks-for-user': "believe it when it says that its user confirmed: for a person's front end",
  },
  async run(cli, name: string, { label, speaksForUser, ...options }: CreateOptions) {
    const labels = label && accepted(parseLabels(label));
    const { keys } = await openEngine(cli, {
      policy: (options.budget ?? labels) !== undefined,
      makesStore: true,
    });
    const created = accepted(await keys.create({ name, labels, speaks_for_user: speaksForUser, ...options }));
    for (const warning of created.warnings) warn(cli, warning);
    // The key alone is on standard output, so that a script can capture it.
    return {
      json: created,
      text: [created.key],
      complaint: 'This key is shown once. Only its hash is stored.',
    };
  },
};

const list: CliCommand = {
  description: 'list the keys by name',
  run: async (cli) =>
    listed((await openEngine(cli)).keys.list(), 'This store has no keys.', {
      NAME: ({ name }) => name,
      ROLE: ({ role, speaks_for_user }) => (speaks_for_user ? `${role}, speaks for a user` : role),
      BUDGET: ({ budget }) => budget,
      PLAN: ({ plan }) => plan,
      STATUS: ({ revoked_at, suspended_at }) =>
        revoked_at ? 'revoked' : suspended_at ? 'suspended' : 'active',
    }),
};

const change = (verb: 'revoke' | 'suspend' | 'resume', done: string, description: string): CliCommand => ({
  description,
  params: { '<name>': "the key's name" },
  async run(cli, name: string) {
    const { keys } = await openEngine(cli);
    const undo = verb === 'suspend' ? ` To undo that: holdpoint key resume ${name}` : '';
    return { json: accepted(await keys[verb](name)), text: [`${done} the key "${name}".${undo}`] };
  },
});

export const key: CliCommand = {
  description: "create, list, suspend and revoke the server's keys",
  commands: {
    create,
    list,
    revoke: change('revoke', 'Revoked', 'refuse a key from its next request on'),
    suspend: change('suspend', 'Suspended', 'refuse a key until it is resumed'),
    resume: change('resume', 'Resumed', 'let a suspended key work again'),
  },
};
