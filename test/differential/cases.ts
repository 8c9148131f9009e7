// Generates a policy, and the turns of two conversations that run side by side under it.
import fc from 'fast-check';

export const TOOLS = ['pay', 'Pay', 'mcp__bank__pay', 'fetch', 'other'];
export const CONVERSATIONS = [0, 1];

const sometimes = (arbitrary, oneIn = 3) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });

const when = fc.constantFrom(
  { args: { amount: 'double' }, when: 'args.amount > 100.0' },
  { args: { amount: { type: 'int', default: 0 } }, when: 'args.amount < 200' },
  { args: { to: { type: 'map', default: {} } }, when: 'has(args.to.city) && args.to.city == "Zürich"' },
  { when: 'labels.region == "eu"' },
  { when: 'key == "night-shift"' },
  { when: 'now.getHours() == 9' },
  { when: 'tool.startsWith("mcp__")' },
);

/** Each of a rule's conditions, by its key. */
export const CONDITIONS = {
  when,
  runs: fc.constantFrom({ runs: 'git push' }, { runs: ['git push', 'ls'] }),
  after: fc.constantFrom({ after: 'fetch' }, { after: ['p*', 'other'] }),
  more_than: fc.record({ more_than: fc.integer({ min: 1, max: 2 }) }),
  per: fc.constantFrom({ more_than: 1, per: 'tool' }, { more_than: 2, per: 'labels.region' }),
};

const rule = fc
  .tuple(
    fc.record({ tool: fc.constantFrom('pay', 'p*', '*', ['fetch', 'pay']) }),
    fc.constantFrom(
      { decision: 'allow' },
      { decision: 'ask' },
      { decision: 'ask', approvers: 2 },
      { decision: 'deny' },
      { decision: 'deny', message: 'Not this one.' },
    ),
    fc.array(fc.oneof(when, when, ...Object.values(CONDITIONS)), { minLength: 1, maxLength: 2 }),
  )
  .map(([subject, effect, conditions]) => Object.assign({}, subject, effect, ...conditions));

const tools = fc.record({
  default: fc.constantFrom('allow', 'allow', 'allow', 'allow', 'ask', 'deny'),
  rules: fc
    .array(rule, { minLength: 2, maxLength: 4 })
    .map((rules) => rules.map((each, index) => ({ name: `r${index}`, ...each }))),
});

const ON_TOOLS = {
  max_tool_calls: sometimes(fc.integer({ min: 2, max: 4 })),
  max_repeats: sometimes(fc.constant(1), 2),
  max_cycles: sometimes(fc.constant(1), 2),
  required_confirmations: sometimes(fc.constantFrom(['other'], ['pay'])),
};

const ON_MODEL_CALLS = {
  max_steps: sometimes(fc.integer({ min: 3, max: 5 })),
  max_seconds: sometimes(fc.constant(3000)),
  call_caps: sometimes(fc.record({ chat: fc.integer({ min: 3, max: 5 }) })),
};

const call = fc.record({
  name: fc.constantFrom('pay', 'fetch', ...TOOLS),
  arguments: fc.record({
    amount: fc.constantFrom(5, 5, 100, 100.5, 250, '150', null),
    command: fc.constantFrom('ls', 'ls; git push', 'rm x', '$X'),
    to: sometimes(fc.constant({ city: 'Zürich' })),
  }),
});

/** `repeats` makes the same calls as the turn before, as an agent does in a loop or after a grant. */
const turnsOf = (mostCalls) =>
  fc
    .array(
      fc.record({
        conversation: fc.constantFrom(0, ...CONVERSATIONS),
        calls: fc.array(call, { minLength: 1, maxLength: mostCalls }),
        repeats: fc.boolean(),
        minutesBefore: fc.constantFrom(0, 0, 0, 0, 0, 60),
        answer: fc.constantFrom('grant', 'grant', 'deny', undefined),
      }),
      { minLength: 6, maxLength: 10 },
    )
    .map((turns) => {
      const made = [];
      for (const { repeats, ...turn } of turns) {
        const { conversation, calls } = (repeats && made.at(-1)) || turn;
        made.push({ ...turn, conversation, calls });
      }
      return made;
    });

const caseOf = (guardrails, mostCalls) =>
  fc
    .record({
      policy: fc.record({ tools, guardrails: fc.record(guardrails) }),
      key: fc.constantFrom('day-shift', 'night-shift'),
      labels: fc.constantFrom({}, { region: 'eu' }, { region: 'us' }),
      turns: turnsOf(mostCalls),
    })
    .map((drawn) => JSON.parse(JSON.stringify(drawn)));

/** What every door can see: one tool call at a time. */
export const singleCalls = caseOf(ON_TOOLS, 1);

/** What a hook or a proxy cannot see: the model's calls, and the tool calls that one reply makes together. */
export const wholeReplies = caseOf({ ...ON_TOOLS, ...ON_MODEL_CALLS }, 2);
