import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../../dist/cli/bin.js', import.meta.url));

export type ServerProgram = Awaited<ReturnType<typeof startServerProgram>>;

/** Runs the built command line with `argv`, until it says where it listens. */
export async function startServerProgram(argv: string[], cwd: string, env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [BIN, ...argv], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const printed = { stdout: '', stderr: '' };
  child.stderr.setEncoding('utf8').on('data', (text) => (printed.stderr += text));
  const ended = once(child, 'close').then(([status]) => status as number | null);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding('utf8').on('data', (text) => {
      const address = /listening on (\S+)\n/.exec((printed.stdout += text))?.[1];
      if (address) resolve(address);
    });
    void ended.then((status) => reject(new Error(`The server ended with ${status}: ${printed.stderr}`)));
  });
  return {
    url,
    child,
    printed,
    ended,
    async close(): Promise<void> {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
