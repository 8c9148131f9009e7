import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts `holdpoint serve` on a free port. `close` gives its exit status. */
export async function startServing(bin: string, options: Pick<SpawnOptions, 'cwd' | 'env'>) {
  const child = spawn(bin, ['serve', '--port', '0'], options);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const ended = once(child, 'close');
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), 'line'), ended]);
  const url = /^listening on (\S+)$/.exec(line)?.[1];
  async function close(): Promise<number | null> {
    child.kill();
    return (await ended)[0];
  }
  if (url) return { url, close };
  await close();
  throw new Error(`The server did not start: ${line}\n${log}`);
}
