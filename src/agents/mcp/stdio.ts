import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Limits } from '../../core/limits.js';

export function clientOn(stdin: Readable, stdout: Writable, limits: Limits): Transport {
  return new StdioServerTransport(stdin, stdout, { maxBufferSize: limits.body_bytes });
}

// Clients kill what they started about four seconds after closing its input, and the child must be gone by then.
const GRACE_MILLISECONDS = 3000;

/** An MCP server that is started as a command. It gets the environment, but not the way into Holdpoint. */
export class CommandUpstream extends StdioClientTransport {
  constructor(
    [command = '', ...args]: readonly string[],
    { cwd, env }: { cwd: string; env: Readonly<Record<string, string | undefined>> },
    limits: Limits,
  ) {
    const passed = Object.entries(env).filter(
      (entry): entry is [string, string] =>
        entry[1] !== undefined && !/^HOLDPOINT_(KEY|STORE)$/.test(entry[0]),
    );
    super({ command, args, cwd, env: Object.fromEntries(passed), maxBufferSize: limits.reply_bytes });
  }

  override async close(): Promise<void> {
    const { pid } = this;
    const timer = setTimeout(() => {
      try {
        if (pid !== null) process.kill(pid, 'SIGKILL');
      } catch {
        // It has just ended.
      }
    }, GRACE_MILLISECONDS);
    await super.close();
    clearTimeout(timer);
  }
}
