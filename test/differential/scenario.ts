// Writes a case as a scenario of published steps, which expects the verdicts that another door gave.
import { gherkinOf, labelled, quoted, rows } from '../../src/review/gherkin.js';
import { CONVERSATIONS } from './cases.js';

export const OF_MODEL_CALLS = ['step_limit', 'call_cap', 'time_limit'];
const CALLS_MODEL = 'When the agent calls the model "atlas"';
const worksOn = (conversation) => `Given the agent works on the plan "talk-${conversation}"`;

function outcomeOf(refusal) {
  if (!refusal) return 'is allowed';
  const { code, rule } = refusal;
  if (code === 'tool_denied') return `is denied by ${quoted(rule)}`;
  if (code === 'confirmation_required') return 'waits for approval';
  return `is refused with ${quoted(code)}`;
}

function stepsOf({ conversation, calls, minutesBefore, answer }, { refusal, answered }, index) {
  const start = [worksOn(conversation), `Given ${minutesBefore} minutes pass`, CALLS_MODEL];
  if (OF_MODEL_CALLS.includes(refusal?.code)) return [...start, `Then the call ${outcomeOf(refusal)}`];
  const table = calls.map(({ name, arguments: given }) => [name, JSON.stringify(given).slice(1, -1)]);
  return [
    ...start,
    'Then the call is allowed',
    `When the agent uses these tools in one reply:${rows([['tool', 'arguments'], ...table])}`,
    `Then the tool call ${outcomeOf(refusal)}`,
    ...(answered
      ? [`When the operator "operator-${index}" ${answer === 'grant' ? 'grants' : 'denies'} the request`]
      : []),
  ];
}

export function scenarioOf({ key, labels, turns }, played) {
  return gherkinOf('A generated case', [
    `Given the agent's key is named ${quoted(key)}`,
    ...labelled(labels),
    ...CONVERSATIONS.flatMap((conversation) => [worksOn(conversation), CALLS_MODEL]),
    ...turns.flatMap((turn, index) => stepsOf(turn, played[index], index)),
  ]);
}
