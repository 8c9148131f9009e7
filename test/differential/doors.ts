// The ways in other than the gateway. A door opens a conversation, and gives a function for each turn of it.
// That gives nothing if the tools may run, and otherwise as much of the refusal as the door shows.
import { expect } from 'chai';
import { answerHook } from '../../src/agents/hook.js';
import { localChecker } from '../../src/agents/local-checker.js';
import { McpProxy } from '../../src/agents/mcp/proxy.js';
import { createWorker } from '../../src/modules/tasks/worker.js';
import { succeeded } from '../../src/testing/expect.js';
import { rpc } from '../server/support/client.js';

const MODEL_CALL = { model: 'atlas', input_tokens: 10, max_output_tokens: 9 };

/** Like the gateway's, the conversation opens with a reply that asks for no tool. */
async function withModelCalls(callModel, useTools) {
  expect(await callModel()).to.equal(undefined);
  return async (calls) => (await callModel()) ?? useTools(calls);
}

const modelCaller = (library, place) => async () =>
  (await library.call({ ...place, ...MODEL_CALL }, () => 'A reply.')).error;

function library({ library, labels }, plan) {
  return withModelCalls(
    modelCaller(library, { plan, labels }),
    async (calls) => (await library.checkTools({ plan, labels, calls })).error,
  );
}

function overRpc({ url, secret }, plan) {
  async function callModel() {
    const { result, error } = await rpc(url, secret, 'call.admit', { plan, ...MODEL_CALL });
    if (result) await rpc(url, secret, 'call.settle', { hold_id: result.hold_id, cost: '0' });
    return error?.data;
  }
  return withModelCalls(
    callModel,
    async (calls) => (await rpc(url, secret, 'tool.check', { plan, calls })).error?.data,
  );
}

// Only an operator's key may report a model call itself.
overRpc.role = 'operator';

function task({ library, context, labels }, plan) {
  return async (calls) => {
    let refusal = { message: 'The task did not run.' };
    succeeded(await library.tasks.add([{ prompt: 'Work.', model: 'atlas', plan_id: plan }]));
    async function run({ plan_id }) {
      refusal = (await library.checkTools({ plan: plan_id, labels, calls })).error;
      return 'Done.';
    }
    await createWorker(context, { run }).runDue();
    return refusal;
  };
}

/** As Codex runs it. Claude Code's puts an ask to the person at the keyboard, and opens no approval. */
function hook({ context, secret }, session_id) {
  return async ([{ name, arguments: tool_input }]) => {
    const event = { hook_event_name: 'PreToolUse', session_id, tool_name: name, tool_input };
    const answer = await answerHook({
      host: 'codex',
      timeoutSeconds: 600,
      read: async () => JSON.stringify(event),
      withChecker: (work) => work(localChecker(context, secret)),
    });
    return answer && { message: answer.hookSpecificOutput.permissionDecisionReason };
  };
}

/** A call is allowed if it reaches the server as it was sent. */
function mcpProxy({ context, secret }) {
  let arrived;
  const side = () => ({
    start() {},
    close() {},
    send: async (message) => arrived(message),
    onmessage: undefined,
  });
  const [client, server] = [side(), side()];
  const options = { checker: localChecker(context, secret), waitSeconds: 0, warn: expect.fail };
  void new McpProxy(client, server, options).relay(new Promise(() => undefined));
  let id = 0;
  return async ([params]) => {
    const request = { jsonrpc: '2.0', id: ++id, method: 'tools/call', params };
    const message = await new Promise((resolve) => {
      arrived = resolve;
      client.onmessage(structuredClone(request));
    });
    if (message.result)
      return { message: message.result.content[0].text.split('\nThe tool did not run.')[0] };
    expect(message).to.deep.equal(request);
    return undefined;
  };
}

export const SEE_MODEL_CALLS = { library, RPC: overRpc };
export const SEE_ONLY_TOOLS = { 'a task': task, 'the hook': hook, 'the MCP proxy': mcpProxy };
