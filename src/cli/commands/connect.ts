import { isAbsolute } from 'node:path';
import { CODING_AGENTS, type CodingAgent } from '../../agents/clients.js';
import { SERVER } from '../checker.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine, storeLocation } from '../engine.js';
import { badInput } from '../failure.js';
import { packageFile } from '../package.js';
import type { Result } from '../result.js';

const LOCAL_SERVER = 'http://127.0.0.1:4100';

/** A hook runs in whatever folder the agent is in, so every path is absolute. */
async function localOptions(cli: Cli): Promise<string[]> {
  // A policy that cannot be used would deny every tool.
  await openEngine(cli, { policy: true });
  const store = await storeLocation(cli);
  if (isAbsolute(store)) return ['--policy', cli.policyFile, '--store', store];
  throw badInput(
    'A local hook needs a SQLite file: it would forget a store in memory, and show the agent the URL of any other. Name a server with --server.',
  );
}

async function run(
  cli: Cli,
  client: CodingAgent,
  { server, hookOnly = false }: { server?: string; hookOnly?: boolean },
): Promise<Result> {
  if (hookOnly && client === 'opencode')
    throw badInput('There is no hook for opencode. Leave out --hook-only.');
  const { SETTINGS } = await import('../../agents/settings.js');
  const isLocal = hookOnly && server === undefined;
  const gateway = server ?? LOCAL_SERVER;
  const { file, settings, notes } = SETTINGS[client]({
    gateway,
    program: [process.execPath, packageFile('dist', 'cli', 'bin.js')],
    options: isLocal ? await localOptions(cli) : ['--server', gateway],
    hookOnly,
  });
  const key = `Set HOLDPOINT_KEY where ${client} starts, to a key from: holdpoint key create NAME --role agent`;
  const asking =
    'Add --speaks-for-user if the person at the keyboard may answer an ask in place of an operator.';
  const keySteps = client === 'claude-code' ? [key, asking] : [key];
  const steps = [...(isLocal ? [] : keySteps), ...notes];
  // Only the settings are on standard output, so that it can be saved as the file.
  return {
    json: { file, settings, notes: steps },
    text: [settings],
    complaint: ['', `Add this to ${file}.`, ...steps].join('\n'),
  };
}

export const connect: CliCommand = {
  description: "print a coding agent's settings for the gateway and the hook",
  params: {
    '<client>': { help: 'the coding agent', choices: CODING_AGENTS },
    '--server <url>': { ...SERVER, help: `the Holdpoint server (default: ${LOCAL_SERVER})` },
    '--hook-only': "keep the agent's own provider; with no --server, the hook uses the local policy",
  },
  run,
};
