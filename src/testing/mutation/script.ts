import { DataTable, type supportCodeLibraryBuilder } from '@cucumber/cucumber';
import type { PickleStep } from '@cucumber/messages';
import type { Limits } from '../../core/limits.js';
import { engineDriver } from '../driver.js';
import { PUBLISHED_STEPS } from '../phrases.js';
import type { ScenarioPolicy } from '../scenario-policy.js';
import { Scenario } from '../scenario.js';
import type { DraftScenario } from './mutant.js';

export type Support = ReturnType<typeof supportCodeLibraryBuilder.finalize>;
export type WrittenStep = Pick<PickleStep, 'text' | 'argument'>;

/** A scenario with its steps matched once, to be run under many policies without Cucumber. */
export type Script = readonly {
  readonly run: (scenario: Scenario) => unknown;
  readonly timeoutMilliseconds: number;
}[];

const STEPS = new Map(PUBLISHED_STEPS.map((step) => [step.expression, step]));
// As in Cucumber. A step may wait for something that a weaker policy never brings about.
const STEP_MILLISECONDS = 5000;

export function scriptOf({ stepDefinitions }: Support, steps: readonly WrittenStep[]): Script {
  return steps.map(({ text, argument }) => {
    const definition = stepDefinitions.find((candidate) => candidate.matchesStepName(text));
    const step = STEPS.get(String(definition?.pattern));
    const values = definition?.expression.match(text)?.map((match) => match.getValue<unknown>(null)) ?? [];
    if (argument)
      values.push(argument.dataTable ? new DataTable(argument.dataTable) : argument.docString?.content);
    const run = (scenario: Scenario): unknown => {
      if (!step) throw new Error(`No step reads "${text}".`);
      scenario.keywords.push(step.keyword);
      return step.run(scenario, ...(values as never[]));
    };
    return { run, timeoutMilliseconds: definition?.options.timeout ?? STEP_MILLISECONDS };
  });
}

export function stepsOfDraft(draft: DraftScenario): WrittenStep[] {
  return draft.map((step) => {
    const [first = '', ...rest] = step.split('\n');
    const text = first.replace(/^\w+ /, '');
    if (rest.length === 0) return { text };
    if (rest[0] === '"""')
      return { text, argument: { docString: { content: rest.slice(1, -1).join('\n') } } };
    const rows = rest.map((row) => ({ cells: [{ value: row.slice(2, -2).replace(/\\(.)/g, '$1') }] }));
    return { text, argument: { dataTable: { rows } } };
  });
}

export async function passes(script: Script, policy: ScenarioPolicy, limits: Limits): Promise<boolean> {
  const scenario = new Scenario(policy, limits, engineDriver);
  let timer: NodeJS.Timeout | undefined;
  try {
    for (const { run, timeoutMilliseconds } of script) {
      await Promise.race([
        run(scenario),
        new Promise((_, reject) => (timer = setTimeout(reject, timeoutMilliseconds))),
      ]);
      clearTimeout(timer);
    }
    return true;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
    for (const cleanup of scenario.cleanups) await cleanup();
  }
}
