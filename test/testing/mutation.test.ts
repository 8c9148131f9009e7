import { describe, it } from 'node:test';
import { expect } from 'chai';
import { mutatorOf } from '../../src/review/mutation/keys.js';
import { keyAt } from '../../src/review/schema-keys.js';
import { POLICY_KEYS } from '../support/policy-keys.js';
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
    failed: 0,
    passed: before.mutants,
    mutants: before.mutants,
    survivors: [],
  });
  expect(after.coverage.filter(({ covered }) => !covered)).to.deep.equal([]);
  return before;
}

const RATES =
  'input: 1, output: 2, cache_read: 0.5, cache_write: 3, cache_write_1h: 4, input_audio: 5, input_image: 6, reasoning: 7, output_audio: 8, output_image: 9';
const LONG = `tiers: [{ above_tokens: 5000, ${RATES.replaceAll(': ', ': 1')} }]`;
const EVERY_KEY = `
providers: { home: { api: openai }, abroad: { api: openai } }
models:
  wren:
    { provider: home, tool_calling: false, vision: false, reasoning: false, context_tokens: 8000, max_output_tokens: 100,
      price: { ${RATES}, per_image: 0.04, per_audio_minute: 0.006, per_request: 0.01, per_search: 0.01, ${LONG.replace('5000', '50000')},
        service_tiers: { priority: { ${RATES}, ${LONG} } }, speeds: { fast: 6 }, regions: { us: 1.1 } } }
  atlas: { provider: home, reasoning: true }
  twin: { provider: home, tags: [], reasoning: true }
  open: { provider: abroad, reasoning: true, vision: true, trains_on_data: true }
routing:
  default_model: wren
  tiers:
    default: wren
    plan: { model: wren, fallbacks: [atlas, twin], requires: { reasoning: true } }
labels: { region: { values: [us, eu], required: true }, payer: {} }
model_rules: [{ name: eu, when: labels.region == "eu", require: '"eu" in model.tags' }]
budgets:
  b: { max_cost: 10, per: month, time_zone: Europe/Berlin }
  c: { max_cost: 10, when: true, each: payer }
gates:
  g:
    settings: { live: { type: bool, default: true } }
    request: { n: { type: int, default: 0 }, ok: bool }
    rules: [{ code: unapproved, when: settings.live, require: request.ok }]
    grants:
      { max_steps: request.n, max_tool_calls: 2, max_cost: double(request.n) * 0.5, max_seconds: 60, max_repeats: 3, max_cycles: 3, repeat_exempt: [poll],
        call_caps: { chat: 1, embedding: 1, image: 1, transcription: 1 }, required_confirmations: [pay] }
`;

describe('mutation', () => {
  it('weakens every key of budgets that apply by themselves, with starters that notice', async () => {
    const result = await expectStartersToSuffice(`
      labels: [team, customer]
      budgets:
        teams: { max_cost: 5, per: week, when: 'labels.team in ["a", "b"]', each: customer }
        burst: { max_calls: 3, max_tokens: 5000, per: minute, each: key }`);
    expect(changesOf(result)).to.include.members([
      'budgets.teams.when: no longer applied to "b"',
      'budgets.teams.each: removed',
      'budgets.burst.max_calls: raised from 3 to 4',
      'budgets.burst.max_tokens: removed',
      'budgets.burst.per: changed from minute to hour',
      'budgets.burst.each: removed',
    ]);
  });

  it('weakens every threshold and receiver, with starters that notice', async () => {
    const result = await expectStartersToSuffice(`
      budgets:
        day: { max_cost: 5, alert_at_percent: [80, 100] }
        calls: { max_calls: 3, alert_at_percent: [50] }
        tokens: { max_tokens: 5000, alert_at_percent: [90] }
      notify: [{ url_env: OPS_URL }, { url_env: DESK_URL, events: [approval.requested] }]`);
    expect(changesOf(result)).to.include.members([
      'budgets.day.alert_at_percent[0]: raised from 80 to 81',
      'budgets.day.alert_at_percent[1]: removed',
      'notify[0].events: no longer told of task.failed',
      'notify[0].events: no longer told of budget.alert',
      'notify[1]: no longer told of approval.requested',
    ]);
  });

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

  it('tries the keys that are no rule by themselves, each with a proven starter', async () => {
    const before = await mutated(EVERY_KEY);
    expect(before.survivors.filter(({ proven }) => !proven)).to.deep.equal([]);
    const changes = changesOf(before);
    const tried = changes.map((change) => change.replace(/: .*/, '').replace(/\[(\d+)\]/g, '.$1'));
    const patterns = tried.map((path) => keyAt(path.split('.')).pattern);
    const missed = POLICY_KEYS.filter((pattern) => {
      const key = keyAt(pattern.split('.'));
      const isElsewhere = /^guards|\.requires\./.test(pattern);
      return !key.untried && mutatorOf(key) && !isElsewhere && !patterns.includes(pattern);
    });
    expect(missed).to.deep.equal([]);
    expect(changes).to.include.members([
      'budgets.b.per: changed from month to day',
      'models.wren.provider: changed from "home" to "abroad"',
      'models.open.trains_on_data: turned off',
      'routing.tiers.plan.fallbacks[1]: removed the fallback "twin"',
      'routing.tiers.plan.fallbacks: added the fallback "open"',
    ]);
  });

  it('names the keys that it does not try', async () => {
    const { untried } = await mutated(`
      providers: { only: { api: openai } }
      models: { atlas: { provider: only, vision: true } }
    `);
    expect(untried.map(({ keys }) => keys)).to.deep.equal([
      ['providers.*.api'],
      ['models.atlas.provider', 'models.atlas.vision'],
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

  it('loosens the bound of an ask above an allow, though alone that would deny more', async () => {
    const result = await expectStartersToSuffice(`
      tools:
        default: deny
        rules:
          - { name: refunds, tool: refund, decision: allow }
          - { name: large, tool: refund, args: { n: int }, when: args.n > 100, decision: ask }`);
    expect(changesOf(result)).to.include('tools.rules.large.when: loosened from 100 to 101');
  });

  it('tries a rule that counts on the scenarios in which it only counted', async () => {
    const result = await mutated(
      'tools: { rules: [{ name: once, tool: refund, args: { order: string }, more_than: 1, per: args.order, decision: deny }] }',
      `Example: Another order
        Given the agent has used the tool "refund" with "order: A"
        When the agent uses the tool "refund" with "order: B"
        Then the tool call is allowed`,
    );
    expect(changesOf(result).filter((change) => change.includes('.per'))).to.deep.equal([]);
  });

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
      'models.atlas.price.input: lowered from $3.00 to $1.50',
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
    const policy = `gates: { g: { request: { n: int }, rules: [{ code: odd, require: request.n * request.n != 1522756 }] } }`;
    const [survivor] = (await mutated(policy)).survivors;
    expect(survivor.proven).to.equal(false);
    const mended = survivor.scenario.replace(/"n" to \d+/, '"n" to 1234');
    expect(await mutated(policy, mended)).to.include({ ok: true, mutants: 1 });
  });
});
