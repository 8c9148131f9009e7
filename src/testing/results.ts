import type {
  Background,
  Envelope,
  Examples,
  Feature,
  FeatureChild,
  GherkinDocument,
  Pickle,
  Rule,
  Scenario,
  TestStepFinished,
} from '@cucumber/messages';
import { missingCheck } from './match.js';
import { nearestExample } from './phrases.js';
import { unfilledPlaceholder } from './placeholders.js';

export interface ScenarioResult {
  readonly file: string;
  /** Cucumber's name for the file. */
  readonly uri: string;
  readonly line: number;
  readonly feature: string;
  readonly rule?: string;
  readonly name: string;
  readonly steps: Pickle['steps'];
  seconds: number;
  /** Whether a step was not run, as in a dry run. */
  skipped: boolean;
  /** Why it failed; absent when it passed. */
  failure?: { readonly step: string; readonly line: number; readonly message: string };
}

/** A `Rule:` that has no example. */
export interface UntestedRule {
  readonly name: string;
  readonly file: string;
  readonly line: number;
}

interface Place {
  readonly line: number;
  readonly keyword: string;
  readonly feature: string;
  readonly rule?: string;
}

function explain({ status, exception, message }: TestStepFinished['testStepResult'], text: string): string {
  if (String(status) === 'PENDING') return 'This step is still pending.';
  if (String(status) !== 'UNDEFINED') return exception?.message ?? message ?? status;
  return `No step reads like this. The nearest is:\n  ${nearestExample(text)}\n"holdpoint steps" lists them all.`;
}

type Section = Feature | Rule | Background | Scenario | Examples;

function innerSections(section: Section): readonly Section[] {
  if ('examples' in section) return section.examples;
  if (!('children' in section)) return [];
  return section.children.flatMap(
    (child) => ('rule' in child && child.rule) || (child.background ?? child.scenario ?? []),
  );
}

/**
 * Finds steps that Cucumber would silently skip. Gherkin reads a line with a mistyped keyword as prose, and
 * makes no scenario from an outline with no rows.
 */
function findLostSteps(file: string, section: Section, isStep: (text: string) => boolean): string[] {
  const place = `${file}:${section.location.line}`;
  const lost = section.description
    .split('\n')
    .map((line) => line.trim())
    .find((line) => line !== '' && (isStep(line) || isStep(line.replace(/^\S+\s+/, ''))));
  const rowless =
    'examples' in section &&
    section.examples.length > 0 &&
    section.examples.every(({ tableBody }) => tableBody.length === 0);
  return [
    ...(lost === undefined
      ? []
      : [
          `Below ${place}, "${lost}" was read as prose and never ran. Check the spelling and capital of its keyword, and of the heading above it.`,
        ]),
    ...(rowless ? [`${place}: "${section.name}" has no row under Examples, so it never ran. Add one.`] : []),
    ...innerSections(section).flatMap((inner) => findLostSteps(file, inner, isStep)),
  ];
}

function untestedIn(file: string, { children }: Feature): UntestedRule[] {
  return children.flatMap(({ rule }) =>
    rule && !rule.children.some(({ scenario }) => scenario)
      ? { name: rule.name, file, line: rule.location.line }
      : [],
  );
}

/** Turns Cucumber's messages into one result for each scenario. */
export class ResultCollector {
  readonly results: ScenarioResult[] = [];
  readonly problems: string[] = [];
  readonly untested: UntestedRule[] = [];
  readonly #nameOf: (uri: string) => string;
  readonly #isStep: (text: string) => boolean;
  readonly #documents = new Map<string, GherkinDocument>();
  readonly #places = new Map<string, Place>();
  readonly #pickles = new Map<string, Pickle>();
  readonly #pickleOfCase = new Map<string, Pickle | undefined>();
  readonly #steps = new Map<string, Pickle['steps'][number]>();

  constructor(nameOf: (uri: string) => string, isStep: (text: string) => boolean) {
    this.#isStep = isStep;
    this.#nameOf = nameOf;
  }

  #notePlaces(children: readonly FeatureChild[], feature: string, rule?: string): void {
    for (const { rule: inner, background, scenario } of children) {
      if (inner) this.#notePlaces(inner.children, feature, inner.name);
      const rows = scenario?.examples.flatMap(({ tableBody }) => tableBody) ?? [];
      for (const node of [
        ...(scenario ? [scenario, ...scenario.steps] : []),
        ...(background?.steps ?? []),
        ...rows,
      ]) {
        this.#places.set(node.id, {
          line: node.location.line,
          keyword: 'keyword' in node ? node.keyword : '',
          feature,
          rule,
        });
      }
    }
  }

  #start(pickle: Pickle): void {
    const { line = 0, feature = '', rule } = this.#places.get(pickle.astNodeIds.at(-1) ?? '') ?? {};
    const { uri, name, steps } = pickle;
    const result = {
      file: this.#nameOf(uri),
      uri,
      line,
      feature,
      rule,
      name,
      steps,
      seconds: 0,
      skipped: false,
    };
    this.results.push({ ...result, failure: this.#faultInText(pickle, line) });
  }

  /** What is wrong with a scenario before it runs. */
  #faultInText(pickle: Pickle, line: number): ScenarioResult['failure'] {
    const unfilled = unfilledPlaceholder(this.#documents.get(pickle.uri), pickle);
    if (unfilled) {
      const { step, message } = unfilled;
      return { step: step.keyword + step.text, line: step.location.line, message };
    }
    const message = missingCheck(pickle.steps);
    return message === undefined ? undefined : { step: '', line, message };
  }

  #finishStep({ testStepId, testStepResult }: TestStepFinished): void {
    const result = this.results.at(-1);
    if (!result) return;
    const { status, duration } = testStepResult;
    result.seconds += duration.seconds + duration.nanos / 1e9;
    result.skipped ||= String(status) === 'SKIPPED';
    // A hook's failure has no step, and must not hide the reason of an earlier one.
    const isHidden = result.failure && (result.failure.step || !this.#steps.has(testStepId));
    if (isHidden || ['PASSED', 'SKIPPED'].includes(status)) return;
    const { text = '', astNodeIds = [] } = this.#steps.get(testStepId) ?? {};
    const { line = result.line, keyword = '' } = this.#places.get(astNodeIds[0] ?? '') ?? {};
    result.failure = { step: keyword + text, line, message: explain(testStepResult, text) };
  }

  add({ gherkinDocument, parseError, pickle, testCase, testCaseStarted, testStepFinished }: Envelope): void {
    if (gherkinDocument?.feature) {
      const { feature, uri = '' } = gherkinDocument;
      this.#documents.set(uri, gherkinDocument);
      this.#notePlaces(feature.children, feature.name);
      this.untested.push(...untestedIn(this.#nameOf(uri), feature));
      this.problems.push(...findLostSteps(this.#nameOf(uri), feature, this.#isStep));
    }
    if (parseError)
      this.problems.push(
        `${this.#nameOf(parseError.source.uri ?? '')} is not valid Gherkin ${parseError.message}`,
      );
    if (pickle) this.#pickles.set(pickle.id, pickle);
    if (testCase) {
      const tested = this.#pickles.get(testCase.pickleId);
      this.#pickleOfCase.set(testCase.id, tested);
      for (const { id, pickleStepId } of testCase.testSteps) {
        const step = tested?.steps.find((candidate) => candidate.id === pickleStepId);
        if (step) this.#steps.set(id, step);
      }
    }
    const started = testCaseStarted && this.#pickleOfCase.get(testCaseStarted.testCaseId);
    if (started) this.#start(started);
    if (testStepFinished) this.#finishStep(testStepFinished);
  }
}

export function tally(results: readonly ScenarioResult[]): Record<'passed' | 'failed' | 'skipped', number> {
  const failed = results.filter(({ failure }) => failure).length;
  const skipped = results.filter(({ failure, skipped }) => skipped && !failure).length;
  return { passed: results.length - failed - skipped, failed, skipped };
}
