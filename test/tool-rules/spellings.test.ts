import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newGateway } from '../server/support/gateway.js';
import { requestFor } from '../server/support/requests.js';

const both = ['delete_contact', 'find'];
const isDelete = 'tool == "delete_contact"';
const plain = (name) => ({ type: 'function_call', call_id: 'c', name });
const inCrm = (name) => ({ ...plain(name), namespace: 'crm' });
const onServer = (name) => ({ type: 'mcp_approval_request', id: 'a', server_label: 'crm', name });

// Each row has the rule's decision, tools and condition, the call, and the refusal if there is one.
// prettier-ignore
const CASES = {
  'a deny, in a namespace': ['deny', both, isDelete, inCrm('delete_contact'), 'tool_denied'],
  'a deny, on a server': ['deny', both, isDelete, onServer('delete_contact'), 'tool_denied'],
  'a deny, in capitals': ['deny', both, isDelete, plain('Delete_Contact'), 'tool_denied'],
  'a deny of any tool': ['deny', '*', 'tool == "Wipe"', inCrm('Wipe'), 'tool_denied'],
  'an ask': ['ask', both, isDelete, inCrm('delete_contact'), 'confirmation_required'],
  'another tool of the rule': ['deny', both, isDelete, inCrm('find')],
  'an exception, in a namespace': ['deny', both, 'tool != "find"', inCrm('find'), 'tool_denied'],
  'an exception with capitals': ['deny', '*', 'tool != "Read"', plain('Read')],
  "an exception among a server's tools": ['deny', 'mcp__crm__*', 'tool != "mcp__crm__find"', onServer('find')],
  'an allow': ['allow', '*', 'tool == "find"', inCrm('find'), 'tool_denied'],
};

for (const [title, [decision, tool, when, item, code]] of Object.entries(CASES))
  test(`the names that a condition reads: ${title}`, async (context) => {
    const { main, call } = await newGateway(context, {
      tools: {
        default: decision === 'allow' ? 'deny' : 'allow',
        rules: [{ name: 'r', tool, when, decision }],
      },
    });
    main.script({ raw: JSON.stringify({ output: [{ ...(item as object), arguments: '{}' }] }) });
    const { text } = await call(requestFor('responses', 'atlas', {})).ended;
    assert.equal(JSON.parse(text).error?.code, code);
  });
