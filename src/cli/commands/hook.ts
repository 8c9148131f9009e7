import { Argument } from 'commander';
import { HOOK_HOSTS, HOOK_TIMEOUT_SECONDS, type HookHost } from '../../agents/clients.js';
import { seconds } from '../arguments.js';
import { serverOption, withChecker } from '../checker.js';
import type { AddCommand, Cli } from '../cli.js';
import { readText, STANDARD_INPUT } from '../input.js';
import type { Result } from '../result.js';

async function hook(
  cli: Cli,
  host: HookHost,
  { server, timeout }: { server?: string; timeout: number },
): Promise<Result> {
  const { answerHook } = await import('../../agents/hook.js');
  const json = await answerHook({
    host,
    timeoutSeconds: timeout,
    read(signal) {
      signal.addEventListener('abort', () => cli.stdin.destroy());
      return readText(cli, STANDARD_INPUT, 'body_bytes');
    },
    withChecker: (work) => withChecker(cli, { server, actor: host }, work),
  });
  return { json };
}

export const addHook: AddCommand = (program, action) => {
  program
    .command('hook')
    .description("check a coding agent's tool call, as its PreToolUse hook")
    .addArgument(new Argument('<host>', 'the coding agent').choices(HOOK_HOSTS))
    .addOption(serverOption())
    .option('--timeout <seconds>', "the host's time-out for this hook", seconds, HOOK_TIMEOUT_SECONDS)
    .action(action(hook));
};
