/** A value for each input, by its name in conditions. Undefined leaves the input out. */
export type Sample = ReadonlyMap<string, unknown>;

/** The values to try for each input. */
export type Values = ReadonlyMap<string, readonly unknown[]>;

export interface SampleSpace {
  readonly values: Values;
  /** Whether every possible input is decided like one of these samples, so that trying them is a proof. */
  readonly complete: boolean;
}

/** A value in a sentence. Text is always quoted as in JSON, by which Markdown output tells it from our words. */
export function shown(value: unknown): string {
  return typeof value === 'bigint' ? String(value) : JSON.stringify(value);
}

/** Every combination of values. The first input changes most often. */
export function* samplesOf([first, ...rest]: readonly (readonly [
  string,
  readonly unknown[],
])[]): Generator<Sample> {
  if (!first) {
    yield new Map();
    return;
  }
  for (const others of samplesOf(rest))
    for (const value of first[1]) yield new Map([[first[0], value], ...others]);
}

/** A sample with the first value for each input that it lacks. */
export function filled(sample: Sample, values: Values): Sample {
  const whole = new Map(sample);
  for (const [name, [first]] of values) if (!whole.has(name)) whole.set(name, first);
  return whole;
}

const MOST_COMBINED = 500;

/** Ways to fill in the other inputs. It changes one at a time, and keeps each change that meets fewer objections. */
export function* completions(
  own: Sample,
  rest: Values,
  objections: (sample: Sample) => number,
): Generator<Sample> {
  let best = filled(own, rest);
  yield best;
  const open = [...rest].filter(([name]) => !own.has(name));
  if (open.length === 0) return;
  let fewest = objections(best);
  // Twice, since one input's new value may bring another rule into play.
  for (const [name, values] of [...open, ...open]) {
    for (const value of values) {
      const sample = new Map(best).set(name, value);
      yield sample;
      const count = objections(sample);
      if (count < fewest) [best, fewest] = [sample, count];
    }
  }
  // Some rules are met only when several inputs change together.
  let combined = 0;
  for (const others of samplesOf(open)) {
    yield new Map([...own, ...others]);
    if (++combined === MOST_COMBINED) return;
  }
}

/** The fields of one variable that a sample gives. */
export function fieldsIn(sample: Sample, variable: string): Record<string, unknown> {
  const given = [...sample].filter(([name, value]) => name.startsWith(`${variable}.`) && value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name.slice(variable.length + 1), value]));
}

/** Inputs that `subject` has named already are passed as `named`. */
export function withInputs(subject: string, sample: Sample, named: readonly string[] = []): string {
  const given = [...sample].filter(([name, value]) => value !== undefined && !named.includes(name));
  const values = given.map(([name, value]) => `${name} = ${shown(value)}`);
  return values.length > 0 ? `${subject} with ${values.join(', ')}` : subject;
}
