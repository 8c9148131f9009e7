import { describe, it } from 'node:test';
import { expect } from 'chai';
import { mediaSkipReason } from '../support/recordings.js';
import { EVERY_RULE, runScenarios } from './run.js';

const IDLE = 'Example: Idle\nThen there is no task';
const mutated = (policy, scenarios = IDLE) => runScenarios(policy, scenarios, { mutate: true });
const changesOf = ({ survivors }) => survivors.map(({ path, change }) => `${path}: ${change}`);

async function expectStartersToSuffice(policy) {
  const before = await mutated(policy);
  expect(before.survivors).to.have.length(before.mutants);
  for (const { path } of before.coverage)
    expect(
      changesOf(before).some((change) => change.startsWith(path)),
      path,
    ).to.equal(true);
  expect(before.survivors.filter(({ proven }) => !proven)).to.deep.equal([]);

  const after = await mutated(policy, before.survivors.map(({ scenario }) => scenario).join('\n'));
  expect(after).to.deep.include({
    ok: true,
    passed: before.mutants,
    mutants: before.mutants,
    survivors: [],
  });
  expect(after.coverage.filter(({ covered }) => !covered)).to.deep.equal([]);
  return before;
}

describe('mutation', () => {
  it('offers starters that, pasted into a feature, cover every rule and leave no survivor', async () => {
    await expectStartersToSuffice(EVERY_RULE);
  });

  it('does so for the media section too', { skip: mediaSkipReason() }, async () => {
    const before = await expectStartersToSuffice(`
      providers: { main: { api: openai, base_url: 'https://models.example/v1' } }
      models: { atlas: { provider: main, vision: true } }
      routing: { tiers: { look: atlas } }
      media:
        preserve_all: false
        transcribe_model: atlas
        transcribe_video: true
        describe_tier: look
        follow_up: [{ prompt: 'Say "why".', tier: look }]
    `);
    expect(changesOf(before).slice(1)).to.deep.equal([
      'media.preserve_all: turned on',
      'media.transcribe_model: removed',
      'media.transcribe_video: turned off',
      'media.describe_tier: removed',
      'media.follow_up[0]: removed the follow-up "Say \\"why\\"."',
      'media.follow_up[0].tier: removed',
    ]);
  });

  const LOOSENINGS = {
    'require: request.n >= 1 && 10 > request.n': ['1 to 0', '10 to 11'],
    "require: '!(request.n > -3)'": ['-3 to -2'],
    'require: request.share < 0.80': ['0.80 to 0.81'],
    'when: request.n > 100, require: request.share <= 1.0': ['100 to 101', '1.0 to 1.1'],
    'require: request.n == 6': [],
    'require: request.v2 != "5"': [],
  };
  for (const [rule, expected] of Object.entries(LOOSENINGS)) {
    it(`loosens the bounds, and nothing else, of ${rule}`, async () => {
      const { survivors } = await expectStartersToSuffice(
        `gates: { g: { request: { n: int, share: double, v2: string }, rules: [{ code: out, ${rule} }] } }`,
      );
      expect(survivors.slice(1).map(({ change }) => change)).to.deep.equal(
        expected.map((change) => `loosened from ${change}`),
      );
    });
  }

  it('leaves out changes that could alter no decision', async () => {
    const result = await mutated(`
      models: { atlas: { price: { input: 3 } } }
      routing: { tiers: { plan: { model: atlas, mode: shadow, requires: { vision: false } } } }
      guards:
        cost: { input_above: 20 }
        data_policy: { model_patterns: ['free-*', 'free-trial-*'] }
      guardrails: { required_confirmations: [pay, pay] }
      budgets: { open: { per: day } }
      gates:
        nightly:
          settings: { live: bool }
          rules: [{ code: never, when: settings.live, require: settings.live }]
    `);
    expect(changesOf(result)).to.deep.equal([
      'guards.cost.input_above: removed',
      'guards.data_policy.model_patterns[0]: removed the pattern "free-*"',
    ]);
  });

  it('changes one place, even where YAML shares it with another', async () => {
    const result = await mutated(
      'budgets: { one: &same { max_cost: 1 }, two: *same }',
      `Example: One
        Given the agent's calls are charged to the budget "one"
        When the agent makes a call that could cost $1.01
        Then the call is refused with "budget_exhausted"`,
    );
    expect(result.survivors.map(({ path }) => path)).to.deep.equal([
      'budgets.two.max_cost',
      'budgets.two.max_cost',
    ]);
  });

  it('says so when it finds no values that break a rule, and still writes real phrases', async () => {
    const policy = `gates: { g: { request: { n: int }, rules: [{ code: odd, require: request.n * 7 != 8638 }] } }`;
    const [survivor] = (await mutated(policy)).survivors;
    expect(survivor.proven).to.equal(false);
    const mended = survivor.scenario.replace(/"n" to \d+/, '"n" to 1234');
    expect(await mutated(policy, mended)).to.include({ ok: true, mutants: 1 });
  });
});
