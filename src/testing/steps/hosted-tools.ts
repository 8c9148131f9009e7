import { fieldsOf, itemsOf } from '../../gateway/apis/common/fields.js';
import { encodeHeader } from '../../gateway/headers.js';
import { agentOf } from '../agent.js';
import { earlier, expectThat } from '../expect.js';
import { runRealAgent, scriptOf } from '../real-agent.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup } from '../step.js';
import { argumentsOfCall } from '../tool-arguments.js';
import { historyOf } from './audit.js';

interface Try {
  readonly name: string;
  readonly hasRun: boolean;
  /** The rules that took it out of the offer. */
  readonly removedBy: readonly unknown[];
}

const triesOf = scenarioState<Try[]>(() => []);

const TRY = 'When "atlas" tries the hosted tool "web_search"';
const CALLS = /"type":"(\w+_call|server_tool_use|mcp_tool_use)"/;

/** A request that lets the provider run the tool without asking anyone. */
function requestFor(api: string | undefined, name: string): { path: string; body: object } {
  const [, server] = /^mcp__(.+?)__./.exec(name) ?? [];
  const [url, content] = ['https://server.invalid', `Use ${name}.`];
  if (api !== 'anthropic') {
    const mcp = { type: 'mcp', server_label: server, server_url: url, require_approval: 'never' };
    const tools = [server ? mcp : { type: name === 'code_execution' ? 'code_interpreter' : name }];
    return { path: 'responses', body: { input: content, max_output_tokens: 100, tools } };
  }
  const offer = server
    ? {
        mcp_servers: [{ type: 'url', name: server, url }],
        tools: [{ type: 'mcp_toolset', mcp_server_name: server }],
      }
    : { tools: [{ type: `${name}_20260101`, name }] };
  return { path: 'messages', body: { messages: [{ role: 'user', content }], max_tokens: 100, ...offer } };
}

async function tryTool(scenario: Scenario, model: string, name: string, typed = ''): Promise<void> {
  const { models } = scenario.policy.policy;
  const { path, body } = requestFor(models.find(models.resolve(model))?.api, name);
  const { replies } = scriptOf(scenario);
  const reply = { hosted: [{ name, arguments: argumentsOfCall(scenario, name, typed) }] };
  replies.unshift(reply);
  const headers = { 'x-holdpoint-plan': encodeHeader(agentOf(scenario).reference.plan) };
  const answer = await runRealAgent(scenario, async ({ fetch, baseURL }) =>
    (
      await fetch(`${baseURL}/${path}`, { method: 'POST', headers, body: JSON.stringify({ model, ...body }) })
    ).text(),
  );
  expectThat(!replies.includes(reply), `"${model}" was never asked: ${scenario.refusal?.message}`);

  const offers = (await historyOf(scenario)).filter(({ event_type }) =>
    ['call', 'tool_offer'].includes(event_type),
  );
  const removed =
    offers.at(-2)?.event_type === 'tool_offer' ? itemsOf(fieldsOf(offers.at(-2)?.context).tools) : [];
  const hasRun = CALLS.test(answer ?? '');
  triesOf(scenario).push({ name, hasRun, removedBy: hasRun ? [] : removed.flatMap(({ rules }) => rules) });
}

const latestTry = (scenario: Scenario): Try => earlier(triesOf(scenario).at(-1), TRY);

function expectRun(scenario: Scenario): void {
  const { name, hasRun, removedBy } = latestTry(scenario);
  const reason = scenario.refusal?.message ?? `${removedBy.join(' and ')} took it out of the offer.`;
  expectThat(hasRun, `"${name}" did not run: ${reason}`);
}

function expectRemoved(scenario: Scenario, rule?: string): void {
  const { name, removedBy } = latestTry(scenario);
  expectThat(removedBy.length > 0, `"${name}" stayed in the offer.`);
  expectThat(
    rule === undefined || removedBy.includes(rule) || removedBy.includes(`tools.rules.${rule}`),
    `It was taken out, but by ${removedBy.join(' and ')} and not by "${rule}".`,
  );
}

export const hostedToolSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given(
    '{holdpoint-string} has used the hosted tool {holdpoint-string}',
    step('atlas', 'web_search', async (scenario, model: string, name: string) => {
      await tryTool(scenario, model, name);
      expectRun(scenario);
    }),
  );
  When('{holdpoint-string} tries the hosted tool {holdpoint-string}', step('atlas', 'web_search', tryTool));
  When(
    '{holdpoint-string} tries the hosted tool {holdpoint-string} with {holdpoint-string}',
    step('atlas', 'mcp__crm__refund', 'amount: 10', tryTool),
  );
  Then('the hosted tool runs', step(expectRun));
  Then('the hosted tool is taken out of the offer', step(expectRemoved));
  Then(
    'the hosted tool is taken out of the offer by {holdpoint-string}',
    step('no_searching', expectRemoved),
  );
};
