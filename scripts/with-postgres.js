// Runs one command with HOLDPOINT_TEST_POSTGRES naming a throwaway cluster.
import { spawnSync } from 'node:child_process';
import { withPostgres } from './postgres/cluster.js';
import { HOW_TO_INSTALL } from './postgres/programs.js';
import { giveUp } from './processes.js';

const [command, ...args] = process.argv.slice(2);
if (!command) giveUp('Usage: node scripts/with-postgres.js COMMAND [ARGUMENT...]');

const { status, error } = await withPostgres(() => {
  if (!process.env.HOLDPOINT_TEST_POSTGRES) giveUp(`This ${HOW_TO_INSTALL}.`);
  return spawnSync(command, args, { stdio: 'inherit' });
});
if (error) giveUp(`${command} could not be run: ${error.message}`);
process.exitCode = status ?? 1;
