import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const library = new URL('../../dist/index.js', import.meta.url).href;

/** Runs `source` in a process of its own, with the built library as `holdpoint` and `input` as given. */
export function startChild(source: string, input: unknown = {}) {
  const preamble = `import * as holdpoint from ${JSON.stringify(library)}; const input = JSON.parse(process.argv[1]);`;
  const child = spawn(
    process.execPath,
    ['--input-type=module', '-e', preamble + source, JSON.stringify(input)],
    {
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  const lines: string[] = [];
  const reader = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, lines }));
  const firstLine = Promise.race([once(reader, 'line'), ended]);
  return { child, lines, firstLine, ended };
}
