import { resolve } from 'node:path';
import type { PreflightResult } from '../../core/gates/preflight.js';
import { isMapping } from '../../core/json.js';
import { accept } from '../../core/refusal.js';
import { suggestion } from '../../core/suggest.js';
import { parseInputs } from '../../policy/data-file.js';
import { readTextFile } from '../../policy/text.js';
import { actionKind, isAllowed, judge, record, refusalOf } from '../actions.js';
import { earlier, expectSame, expectThat, succeeded } from '../expect.js';
import { noteInput } from '../names.js';
import { readValue } from '../parameters.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { namedValues } from '../tables.js';

type Section = 'settings' | 'request';

const PREFLIGHT = actionKind('preflight', 'When the "nightly" preflight runs');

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
  for (const [name, cell] of namedValues(table)) {
    noteInput(scenario, section, name);
    state(scenario)[section].set(name, readValue(cell));
  }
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
  record(scenario, PREFLIGHT, first ? { ok: false, error: { code: first.code, message } } : accept(result));
}

function preflightOf(scenario: Scenario): PreflightResult {
  judge(scenario, PREFLIGHT);
  return earlier(state(scenario).result, PREFLIGHT.example);
}

const codesOf = (scenario: Scenario): string[] => preflightOf(scenario).failures.map(({ code }) => code);

function expectCodes(scenario: Scenario, codes: string[]): void {
  expectSame(
    'The list of failures',
    codesOf(scenario).sort(),
    codes.sort(),
    refusalOf(scenario, PREFLIGHT)?.message,
  );
}

function expectInSummary(scenario: Scenario, name: string, expected: unknown): void {
  const summary = preflightOf(scenario).budget_summary;
  expectThat(summary, `There is no summary. ${refusalOf(scenario, PREFLIGHT)?.message}`);
  expectThat(
    Object.hasOwn(summary, name),
    `The summary has no "${name}".${suggestion(name, Object.keys(summary))}`,
  );
  const actual = summary[name];
  const comparable = typeof actual === 'object' ? JSON.stringify(actual) : actual;
  const wanted = typeof actual === 'number' && typeof expected === 'string' ? Number(expected) : expected;
  expectSame(`The summary's ${name}`, comparable, wanted);
}

export const preflightSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given('the setting {holdpoint-string} is {holdpoint-value}', step('region', '"eu"', fromWords('settings')));
  Given('the setting {holdpoint-string} is missing', step('region', fromWords('settings')));
  Given('these settings:', step('| region | eu |', fromTable('settings')));
  Given('the settings in {holdpoint-string}', step('production.env', fromFile('settings')));
  Given(
    'the request sets {holdpoint-string} to {holdpoint-value}',
    step('images', '3', fromWords('request')),
  );
  Given('the request leaves out {holdpoint-string}', step('images', fromWords('request')));
  Given('this request:', step('| images | 3 |', fromTable('request')));
  Given('the request in {holdpoint-string}', step('request.json', fromFile('request')));

  When('the {holdpoint-string} preflight runs', step('nightly', runPreflight));
  When(
    'the {holdpoint-string} preflight runs to start the plan {holdpoint-string}',
    step('nightly', 'monday', runPreflight),
  );

  Then('the run may start', step(isAllowed(PREFLIGHT)));
  Then(
    'the run is refused with {holdpoint-string}',
    step('live_provider_not_approved', (scenario, code: string) => {
      const refusal = refusalOf(scenario, PREFLIGHT);
      const instead = refusal ? `it was refused for other reasons:\n${refusal.message}` : 'it may start.';
      expectThat(
        codesOf(scenario).includes(code),
        `The run should be refused with "${code}", but ${instead}`,
      );
    }),
  );
  Then(
    'the run is refused only with {holdpoint-string}',
    step('wrong_region', (scenario, code: string) => expectCodes(scenario, [code])),
  );
  Then(
    'the run is refused with exactly these:',
    step('| wrong_region |\n| too_many_images |', (scenario, table: Table) =>
      expectCodes(scenario, table.raw().flat()),
    ),
  );
  Then(
    'the refusal points at {holdpoint-string}',
    step('live_provider', (scenario, selector: string) => {
      const selectors = preflightOf(scenario).failures.map((failure) => failure.selector_path);
      expectThat(
        selectors.includes(selector),
        `No failure points at "${selector}". They point at ${JSON.stringify(selectors)}.`,
      );
    }),
  );
  Then(
    'the summary gives {holdpoint-string} as {holdpoint-value}',
    step('most_images', '3', expectInSummary),
  );
  Then(
    'the summary gives:',
    step('| most_images | 3 |', (scenario, table: Table) => {
      for (const [name, cell] of namedValues(table)) expectInSummary(scenario, name, readValue(cell));
    }),
  );
  Then(
    'there is no summary',
    step((scenario) => expectSame('The summary', preflightOf(scenario).budget_summary, null)),
  );
};
