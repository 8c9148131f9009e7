import { deepStrictEqual } from 'node:assert';
import { setFlagsFromString } from 'node:v8';
import cedar from '@cedar-policy/cedar-wasm/nodejs';
import fc from 'fast-check';
import { Engine } from 'json-rules-engine';
import { checkPolicy, openHoldpoint } from '../../dist/index.js';
import { compare, figure, secondsFor } from '../parts/compare.js';
import { FAILS_WHEN, inCedar, VALUES } from '../parts/render-rules.js';
import { inRepository } from '../parts/setup.js';
import { sized } from '../parts/size.js';

// Node 20's optimiser crashes on inlined calls into Cedar's WebAssembly.
setFlagsFromString('--no-turbo-inline-js-wasm-calls');

const mapValues = (mapping, change) =>
  Object.fromEntries(Object.entries(mapping).map(([key, value]) => [key, change(value)]));

const mostlyGood = (values) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(values[0]) }, fc.constantFrom(...values));
const generated = fc.sample(
  fc.record(mapValues(VALUES, (section) => fc.record(mapValues(section, mostlyGood)))),
  { seed: 1, numRuns: sized(2000, 100) },
);
// Parsed afresh, so that every contender gets the plain objects that a file would give.
const INPUTS = JSON.parse(
  JSON.stringify(generated.map((given) => ({ given, facts: { ...given.settings, ...given.request } }))),
);

function holdpointWith(copies) {
  const { document } = checkPolicy({ file: inRepository('examples/shot-aware-backgrounds/holdpoint.yaml') });
  const render = { ...document.gates.render, rules: Array(copies).fill(document.gates.render.rules).flat() };
  const engine = openHoldpoint({ policy: { document: { gates: { render } } } });
  return ({ given }) => engine.preflight('render', given).failures.map(({ code }) => code);
}

const rules = new Engine(
  Object.entries(FAILS_WHEN).map(([type, all]) => ({ conditions: { all }, event: { type } })),
);
const jsonRules = async ({ facts }) => (await rules.run(facts)).events.map(({ type }) => type);

cedar.preparsePolicySet('render', { staticPolicies: mapValues(FAILS_WHEN, inCedar) });
const anyone = { type: 'Run', id: 'run' };
const question = {
  principal: anyone,
  action: { type: 'Action', id: 'start' },
  resource: anyone,
  entities: [],
  preparsedPolicySetId: 'render',
};
const cedarWasm = ({ facts }) =>
  cedar.statefulIsAuthorized({ ...question, context: facts }).response.diagnostics.reason;

const rateOf = (decide, passes) => async () => {
  async function decideAll() {
    for (let pass = 0; pass < passes; pass++) {
      for (const input of INPUTS) {
        const codes = decide(input);
        if (codes instanceof Promise) await codes;
      }
    }
  }
  return (passes * INPUTS.length) / (await secondsFor(decideAll));
};

export async function measure() {
  const ours = holdpointWith(1);
  for (const input of INPUTS) {
    for (const peer of [jsonRules, cedarWasm])
      deepStrictEqual((await peer(input)).sort(), ours(input).sort());
  }
  const rates = await compare(
    `The render preflight, all agreeing on ${INPUTS.length} inputs`,
    'preflights a second',
    {
      Holdpoint: rateOf(ours, 10),
      'Holdpoint, 10× rules': rateOf(holdpointWith(10), 2),
      'json-rules-engine': rateOf(jsonRules, 1),
      Cedar: rateOf(cedarWasm, 1),
    },
    // Many short rounds, so that a change in the machine's speed meets every contender.
    41,
  );
  figure('times the faster peer', rates.Holdpoint / Math.max(rates['json-rules-engine'], rates.Cedar));
  figure('times the cost, at 10× the rules', rates.Holdpoint / rates['Holdpoint, 10× rules']);
}
