import { type Direction, shown, type Side } from './change.js';
import type { SampleSpace } from './conditions.js';

/** A value for each input, by its name in conditions. Undefined leaves the input out. */
export type Sample = ReadonlyMap<string, unknown>;

/** The fields of one variable that a sample gives. */
export function fieldsIn(sample: Sample, variable: string): Record<string, unknown> {
  const given = [...sample].filter(([name, value]) => name.startsWith(`${variable}.`) && value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name.slice(variable.length + 1), value]));
}

/** What a whole policy says to a sample. */
export interface Ruling {
  /** 0 lets it through, and more is stricter. */
  readonly strictness: number;
  /** How many rules stand in its way. */
  readonly objections: number;
  /** In the past and in the present: "was refused", "is refused". */
  readonly words: Readonly<Record<Side, string>>;
}

/** How to try one changed rule. */
export interface RuleTrial {
  /** The inputs that the rule reads, before or after. */
  readonly own: SampleSpace;
  /** The inputs that only other rules need. */
  readonly rest: SampleSpace['values'];
  /** True where the kind of change shows that it cannot loosen, whatever the conditions say. */
  readonly onlyRestricts?: boolean;
  /** How strict the rule is by itself, in each situation that the other rules can put it in. */
  alone(side: Side, sample: Sample): readonly number[];
  whole(side: Side, sample: Sample): Ruling;
  /** The subject of an example: "A run". */
  subject(sample: Sample): string;
}

const MOST_SAMPLES = 50_000;
const MOST_COMPLETED = 100;
const MOST_COMBINED = 500;

function* samplesOf([first, ...rest]: readonly [string, readonly unknown[]][]): Generator<Sample> {
  if (!first) {
    yield new Map();
    return;
  }
  for (const others of samplesOf(rest))
    for (const value of first[1]) yield new Map([[first[0], value], ...others]);
}

/** Fills in the other inputs, changing one at a time towards a sample that is `wanted`. */
export function completed(
  own: Sample,
  rest: SampleSpace['values'],
  objections: (sample: Sample) => number,
  wanted: (sample: Sample) => boolean,
): Sample | undefined {
  const open = [...rest].filter(([name]) => !own.has(name));
  let best: Sample = new Map([...own, ...open.map(([name, [first]]) => [name, first] as const)]);
  if (wanted(best)) return best;
  // Twice, since one input's new value may bring another rule into play.
  for (const [name, values] of [...open, ...open]) {
    for (const value of values) {
      const sample = new Map(best).set(name, value);
      if (wanted(sample)) return sample;
      if (objections(sample) < objections(best)) best = sample;
    }
  }
  // Some rules are met only when several inputs change together.
  let tried = 0;
  for (const others of samplesOf(open)) {
    const sample = new Map([...own, ...others]);
    if (wanted(sample)) return sample;
    if (++tried === MOST_COMBINED) break;
  }
  return undefined;
}

type Way = Exclude<Direction, 'other'>;

const WAYS: Readonly<Record<Way, { readonly strict: Side; readonly lenient: Side }>> = {
  looser: { strict: 'before', lenient: 'after' },
  tighter: { strict: 'after', lenient: 'before' },
};

export interface RuleEffect {
  /** Whether the rule by itself went this way for some sample. */
  readonly moved: Readonly<Record<Way, boolean>>;
  /** A sample on which the whole policies differ in this way too. */
  readonly witness: Readonly<Partial<Record<Way, Sample>>>;
  /** Whether the samples stand for every input. */
  readonly proven: boolean;
}

/** Tries a rule's boundary values under both policies. */
export function effectOf(trial: RuleTrial): RuleEffect {
  const moved = { looser: 0, tighter: 0 };
  const witness: Partial<Record<Way, Sample>> = {};
  let tried = 0;
  for (const sample of samplesOf([...trial.own.values])) {
    if (++tried > MOST_SAMPLES) break;
    const alone = { before: trial.alone('before', sample), after: trial.alone('after', sample) };
    for (const way of ['looser', 'tighter'] as const) {
      const { strict, lenient } = WAYS[way];
      if (!alone[strict].some((strictness, index) => strictness > (alone[lenient][index] ?? 0))) continue;
      if (++moved[way] > MOST_COMPLETED) continue;
      witness[way] ??= completed(
        sample,
        trial.rest,
        (whole) => trial.whole(lenient, whole).objections,
        (whole) => trial.whole(strict, whole).strictness > trial.whole(lenient, whole).strictness,
      );
    }
  }
  return {
    moved: { looser: moved.looser > 0, tighter: moved.tighter > 0 },
    witness,
    proven: trial.own.complete && tried <= MOST_SAMPLES,
  };
}

/** Inputs that `subject` has named already are passed as `named`. */
export function withInputs(subject: string, sample: Sample, named: readonly string[] = []): string {
  const given = [...sample].filter(([name, value]) => value !== undefined && !named.includes(name));
  const values = given.map(([name, value]) => `${name} = ${shown(value)}`);
  return values.length > 0 ? `${subject} with ${values.join(', ')}` : subject;
}

export function exampleOf(trial: RuleTrial, sample: Sample): string {
  const [was, is] = [trial.whole('before', sample).words.before, trial.whole('after', sample).words.after];
  return `${trial.subject(sample)} ${was}, and now ${is}.`;
}

export interface Finding {
  /** Absent when the rule is proven to decide every input as before. */
  readonly direction?: Direction;
  /** Why the direction is `other`, as a sentence. */
  readonly reason?: string;
  readonly example?: string;
}

/** One input shows that a change is looser. Only a proof shows that it is tighter. */
export function findingOf(trial: RuleTrial): Finding {
  const { moved, witness, proven } = effectOf(trial);
  const examples = [witness.looser, witness.tighter].flatMap((sample) =>
    sample ? exampleOf(trial, sample) : [],
  );
  const example = examples.join(' ') || undefined;
  const other = (reason: string): Finding => ({ direction: 'other', reason, example });
  if (witness.looser) return witness.tighter ? other('It goes both ways.') : { direction: 'looser', example };
  if (moved.looser)
    return other('It is looser by itself, but other rules decided each input that was tried.');
  if (trial.onlyRestricts || (proven && moved.tighter)) return { direction: 'tighter', example };
  return proven
    ? {}
    : other('Nothing that was tried is newly let through, but trying cannot prove that here.');
}
