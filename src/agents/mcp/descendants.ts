import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The processes that `pid` started, and theirs. None where there is no `ps`. */
export async function descendantsOf(pid: number): Promise<number[]> {
  const listing = promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { timeout: 500 });
  const { stdout } = await listing.catch(() => ({ stdout: '' }));
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([pid]);
  for (const parent of family) for (const [id, ppid] of processes) if (id && ppid === parent) family.add(id);
  return [...family].slice(1);
}
