import type { Keyword, Scenario } from './scenario.js';

/** The part of Cucumber's data table that the steps use. */
export interface Table {
  raw(): string[][];
  hashes(): Record<string, string>[];
}

type Run = (scenario: Scenario, ...parameters: never[]) => unknown;

/** The example is a real use of the phrase, and any lines after its first are a table or a text block. */
type Body = [example: string, run: Run] | [run: Run];

type Define<Code> = (expression: string, ...rest: [code: Code] | [options: typeof SLOW, code: Code]) => void;

export interface Definers<Code> {
  readonly Given: Define<Code>;
  readonly When: Define<Code>;
  readonly Then: Define<Code>;
  /** What a step does. A phrase that is its own example needs none. */
  readonly step: (...body: Body) => Code;
  /**
   * Another wording of the step before it, which works but is not shown. It needs a body only where its
   * parameters differ.
   */
  readonly also: (...body: Body | []) => Code;
}

/**
 * Defines some of the published steps. An editor finds a step only as a call of `Given`, `When` or `Then` with
 * a literal expression, and Cucumber places a step in the file that makes that call.
 */
export type StepGroup = <Code>(definers: Definers<Code>) => void;

/** Gives a step ten minutes, since decoding time grows with the recording. */
export const SLOW = { timeout: 600_000 };

export interface PublishedStep {
  readonly keyword: Keyword;
  readonly expression: string;
  readonly example: string;
  readonly run: Run;
  /** For another wording, the phrase that is shown in its place. */
  readonly shownAs?: string;
}

/** A group's steps, in the order in which it defines them. */
export function stepsOf(group: StepGroup): PublishedStep[] {
  type Parts = Omit<PublishedStep, 'keyword' | 'expression' | 'example'> & { example?: string };
  const steps: PublishedStep[] = [];
  const defining =
    (keyword: Keyword): Define<Parts> =>
    (expression, ...rest) => {
      const { example = expression, ...parts } = rest.length === 1 ? rest[0] : rest[1];
      steps.push({ keyword, expression, example, ...parts });
    };
  const step = (...body: Body): Parts =>
    body.length === 1 ? { run: body[0] } : { example: body[0], run: body[1] };
  function also(...body: Body | []): Parts {
    const shown = steps.findLast(({ shownAs }) => shownAs === undefined);
    if (!shown) throw new Error('Another wording must follow the step that it rewords.');
    const { expression, example, run } = shown;
    return { ...(body.length === 0 ? { example, run } : step(...body)), shownAs: expression };
  }
  group({ Given: defining('Given'), When: defining('When'), Then: defining('Then'), step, also });
  return steps;
}
