import { resolve } from 'node:path';
import type { PreflightResult } from '../../core/gates/preflight.js';
import { isMapping } from '../../core/json.js';
import { suggestion } from '../../core/suggest.js';
import { parseInputs } from '../../policy/data-file.js';
import { readTextFile } from '../../policy/text.js';
import { earlier, expectAllowed, expectSame, expectThat, succeeded } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, readValue, type PublishedStep, type Table, then, when } from '../step.js';
import { namedValues } from '../tables.js';

type Section = 'settings' | 'request';

const state = scenarioState(() => ({
  settings: new Map<string, unknown>(),
  request: new Map<string, unknown>(),
  result: undefined as PreflightResult | undefined,
}));

/** A later step replaces an earlier value, whatever the letter case of its name. */
function setInput(scenario: Scenario, section: Section, name: string, value: unknown): void {
  const inputs = state(scenario)[section];
  for (const key of inputs.keys()) if (key.toLowerCase() === name.toLowerCase()) inputs.delete(key);
  if (value !== undefined) inputs.set(name, value);
}

/** With no value, it removes the input. */
const fromWords = (section: Section) => (scenario: Scenario, name: string, value?: unknown) =>
  setInput(scenario, section, name, value);

const fromTable = (section: Section) => (scenario: Scenario, table: Table) => {
  for (const [name] of namedValues(table)) setInput(scenario, section, name, undefined);
  for (const [name, cell] of namedValues(table)) state(scenario)[section].set(name, readValue(cell));
};

const fromFile = (section: Section) => (scenario: Scenario, file: string) => {
  const { limits, policy } = scenario;
  const text = succeeded(readTextFile(resolve(policy.source.directory, file), 'file_bytes', limits));
  const declares = (key: string): boolean =>
    [...policy.policy.gates.values()].some((gate) => gate[section].has(key.toLowerCase()));
  const inputs = succeeded(parseInputs(text, file, limits, declares));
  expectThat(isMapping(inputs), `${file} must hold names and their values.`);
  for (const [name, value] of Object.entries(inputs)) setInput(scenario, section, name, value);
};

async function runPreflight(scenario: Scenario, gate: string, plan?: string): Promise<void> {
  const current = state(scenario);
  const inputs = {
    settings: Object.fromEntries(current.settings),
    request: Object.fromEntries(current.request),
  };
  const { driver } = scenario;
  const result = await (plan === undefined
    ? driver.preflight(gate, inputs)
    : driver.startPlan(gate, plan, inputs));
  const [first] = result.failures;
  expectThat(first?.code !== 'unknown_gate', first?.message ?? '');
  current.result = result;
  const message = result.failures.map((failure) => `${failure.message} (${failure.code})`).join('\n');
  scenario.refusal = first ? { code: first.code, message } : null;
}

const resultOf = (scenario: Scenario): PreflightResult =>
  earlier(state(scenario).result, 'When the "nightly" preflight runs');
const codesOf = (scenario: Scenario): string[] => resultOf(scenario).failures.map(({ code }) => code);

function expectCodes(scenario: Scenario, codes: string[]): void {
  expectSame('The list of failures', codesOf(scenario).sort(), codes.sort(), scenario.refusal?.message);
}

function expectInSummary(scenario: Scenario, name: string, expected: unknown): void {
  const summary = resultOf(scenario).budget_summary;
  expectThat(summary, `There is no summary. ${scenario.refusal?.message}`);
  expectThat(
    Object.hasOwn(summary, name),
    `The summary has no "${name}".${suggestion(name, Object.keys(summary))}`,
  );
  const actual = summary[name];
  const comparable = typeof actual === 'object' ? JSON.stringify(actual) : actual;
  const wanted = typeof actual === 'number' && typeof expected === 'string' ? Number(expected) : expected;
  expectSame(`The summary's ${name}`, comparable, wanted);
}

export const preflightSteps: PublishedStep[] = [
  given('the setting {string} is {value}', 'the setting "region" is "eu"', fromWords('settings')),
  given('the setting "region" is missing', fromWords('settings')),
  given('these settings:\n| region | eu |', fromTable('settings')),
  given('the settings in "production.env"', fromFile('settings')),
  given('the request sets {string} to {value}', 'the request sets "images" to 3', fromWords('request')),
  given('the request leaves out "images"', fromWords('request')),
  given('this request:\n| images | 3 |', fromTable('request')),
  given('the request in "request.json"', fromFile('request')),

  when('the "nightly" preflight runs', runPreflight),
  when('the "nightly" preflight runs to start the plan "monday"', runPreflight),

  then('the run may start', (scenario) => (resultOf(scenario).ok ? undefined : expectAllowed(scenario))),
  then('the run is refused with "live_provider_not_approved"', (scenario, code: string) => {
    const instead = scenario.refusal
      ? `it was refused for other reasons:\n${scenario.refusal.message}`
      : 'it may start.';
    expectThat(codesOf(scenario).includes(code), `The run should be refused with "${code}", but ${instead}`);
  }),
  then('the run is refused only with "wrong_region"', (scenario, code: string) =>
    expectCodes(scenario, [code]),
  ),
  then(
    'the run is refused with exactly these:\n| wrong_region |\n| too_many_images |',
    (scenario, table: Table) => expectCodes(scenario, table.raw().flat()),
  ),
  then('the refusal points at "live_provider"', (scenario, selector: string) => {
    const selectors = resultOf(scenario).failures.map((failure) => failure.selector_path);
    expectThat(
      selectors.includes(selector),
      `No failure points at "${selector}". They point at ${JSON.stringify(selectors)}.`,
    );
  }),
  then('the summary gives {string} as {value}', 'the summary gives "most_images" as 3', expectInSummary),
  then('the summary gives:\n| most_images | 3 |', (scenario, table: Table) => {
    for (const [name, cell] of namedValues(table)) expectInSummary(scenario, name, readValue(cell));
  }),
  then('there is no summary', (scenario) =>
    expectSame('The summary', resultOf(scenario).budget_summary, null),
  ),
];
