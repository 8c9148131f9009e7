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

type Inputs = readonly (readonly [string, readonly unknown[]])[];

/** The ways to give `count` of the inputs another value than their first. */
function* departures(inputs: Inputs, count: number): Generator<[string, unknown][]> {
  if (count === 0) {
    yield [];
    return;
  }
  for (const [index, [name, [, ...others]]] of inputs.entries())
    for (const rest of departures(inputs.slice(index + 1), count - 1))
      for (const value of others) yield [[name, value], ...rest];
}

/** Every combination of values. Those nearest to the first values come first, since a search may be cut short. */
export function* samplesOf(inputs: Inputs): Generator<Sample> {
  const plain = inputs.map(([name, [first]]) => [name, first] as const);
  const varying = inputs.filter(([, values]) => values.length > 1);
  for (let count = 0; count <= varying.length; count++)
    for (const changes of departures(varying, count)) yield new Map([...plain, ...changes]);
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
