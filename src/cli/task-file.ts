import type { Limits } from '../core/limits.js';
import { TaskFile } from '../engine/tasks/add.js';
import { parseData } from '../policy/data-file.js';
import { accepted } from './failure.js';

/** Reads JSON Lines, or one JSON document that holds a task or a list of them. A bad line spoils no other. */
export function parseTaskFile(text: string, name: string, limits: Limits): TaskFile {
  const rows = text.split(/\r\n?|\n/).map((row, index) => ({ line: index + 1, row: row.trim() }));
  const filled = rows.filter(({ row }) => row !== '');
  if (filled[0]?.row.startsWith('[') || filled[0]?.row === '{') {
    const items = [accepted(parseData(text, `${name}.json`, limits))].flat();
    return new TaskFile(items.map((value: unknown, index) => ({ line: index + 1, value })));
  }
  return new TaskFile(
    filled.map(({ line, row }) => {
      const parsed = parseData(row, 'it.json', limits);
      if (parsed.ok) return { line, value: parsed.value };
      return {
        line,
        unreadable: `${parsed.error.message.replace(/^it\.json,? (line 1, )?/, '')} Each line must be one JSON object.`,
      };
    }),
  );
}
