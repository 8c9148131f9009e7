import { sized } from './size.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const shown = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

const table = [['Work', 'Contender or comparison', 'Median', 'Range']];

function record(...row) {
  table.push(row);
  console.error(row.filter(Boolean).join('   '));
}

/** Runs the contenders in turn, after a round that only warms them up, and records and gives their medians. */
export async function compare(title, unit, contenders, rounds = 5) {
  const results = Object.entries(contenders).map(([name, run]) => ({ name, run, values: [] }));
  for (let round = -sized(1, 0); round < sized(rounds); round++) {
    for (const { run, values } of results) {
      const value = await run();
      if (round >= 0) values.push(value);
    }
  }
  for (const [index, { name, values }] of results.entries()) {
    const range = `${shown(Math.min(...values))} to ${shown(Math.max(...values))}`;
    record(index === 0 ? `${title} (${unit})` : '', name, shown(median(values)), range);
  }
  return Object.fromEntries(results.map(({ name, values }) => [name, median(values)]));
}

/** Records a result that is no figure. */
export const note = (work, name, result) => record(work, name, result, '');

/** Records a figure that is taken once, or worked out from others. `work` starts a new group of rows. */
export const figure = (what, value, work = '') => record(work, `_${what}_`, shown(value), '');

/** All that was recorded, as the Markdown table of the performance page. */
export function resultsTable() {
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const [headings, ...rows] = table.map((row) => row.map((cell, column) => cell.padEnd(widths[column])));
  const rule = widths.map((width) => '-'.repeat(width));
  return [headings, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** How often `callers` loops get through `work` in a second. */
export async function perSecond(callers, seconds, work) {
  let done = 0;
  const end = performance.now() + sized(seconds * 1000);
  async function loop(_, caller) {
    do {
      await work(caller);
      done++;
    } while (performance.now() < end);
  }
  const took = await secondsFor(() => Promise.all(Array.from({ length: callers }, loop)));
  return done / took;
}
