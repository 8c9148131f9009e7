import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'node:test';

/** A folder that is removed when the process ends, after whatever had files open in it. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'holdpoint-test-'));
  folders.push(folder);
  return folder;
}

const folders: string[] = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** Closes `resource` when the test ends. */
export function closing<T extends { close(): unknown }>(test: TestContext, resource: T): T {
  test.after(() => resource.close());
  return resource;
}
