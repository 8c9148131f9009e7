export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const shown = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

/** Runs the contenders in turn, after a round that only warms them up, and prints and gives their medians. */
export async function compare(title, unit, contenders, rounds = 5) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const value = await run();
      if (round > 0) results[name].push(value);
    }
  }
  console.log(`\n${title} (${unit}; median and range of ${rounds})`);
  for (const [name, values] of Object.entries(results)) {
    console.log(
      `  ${name.padEnd(40)}${shown(median(values)).padStart(9)}   ${shown(Math.min(...values))} to ${shown(Math.max(...values))}`,
    );
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values)]));
}

export function judge(what, value, { atLeast, atMost }) {
  const met = atLeast === undefined ? value <= atMost : value >= atLeast;
  const target = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  console.log(`  ${met ? 'met   ' : 'MISSED'} ${what}: ${shown(value)} (${target})`);
}

export async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** How often `callers` loops get through `work` in a second. */
export async function perSecond(callers, seconds, work) {
  let done = 0;
  const end = performance.now() + seconds * 1000;
  async function loop(_, caller) {
    for (; performance.now() < end; done++) await work(caller);
  }
  const took = await secondsFor(() => Promise.all(Array.from({ length: callers }, loop)));
  return done / took;
}
