import type { Policy } from '../../core/policy.js';
import { mayName } from '../../core/tools/names.js';
import { ruleNames, type ToolDecision, type ToolRule } from '../../core/tools/rules.js';
import { type judgeRule, type Judgement, type ToolVerdict, weighCall } from '../../core/tools/weigh.js';
import { type Judge, type Side, SIDES } from './change.js';
import { members } from './judges.js';
import { changedKeys, type RuleList } from './rules.js';
import type { Ruling, Sample } from './search.js';
import { callOf, circumstancesOf, describeCall, namesLike, toolValues } from './tool-samples.js';

type Rules = Readonly<Partial<Record<Side, ToolRule>>>;

function rulingOf({ decision, approvers }: ToolVerdict): Ruling {
  const ruling = (strictness: number, before: string, after: string): Ruling => ({
    strictness,
    objections: strictness,
    words: { before, after },
  });
  if (decision === 'allow') return ruling(0, 'was allowed', 'is allowed');
  const approval = approvers > 1 ? `the approval of ${approvers} operators` : 'approval';
  if (decision === 'ask') return ruling(approvers, `needed ${approval}`, `needs ${approval}`);
  const word = decision === 'deny' ? 'denied' : 'refused for what it lacks';
  return ruling(Infinity, `was ${word}`, `is ${word}`);
}

/** What decides a call that the rule does not apply to: a default, or at the loosest another rule's allow. */
function backgroundsOf(policies: readonly Policy[], own: readonly ToolRule[]): ToolDecision[] {
  const patterns = own.flatMap(({ tools }) => tools);
  const others = policies.flatMap(({ tools, guardrails }) => [
    ...tools.rules.flatMap((rule) => (own.includes(rule) || rule.decision === 'deny' ? [] : rule.tools)),
    ...(guardrails?.required_confirmations ?? []),
  ]);
  const overlaps = (one: string, other: string): boolean =>
    (one + other).includes('*') || mayName([one], { name: other }) || mayName([other], { name: one });
  const shared = others.some((other) => patterns.some((pattern) => overlaps(pattern, other)));
  return [...new Set([...policies.map(({ tools }) => tools.default), ...(shared ? ['allow' as const] : [])])];
}

/** Whether samples stand for every call, given which keys changed. Those that choose calls must change alone. */
function isSampled(keys: readonly string[], { before, after }: Rules): boolean {
  if (!before || !after) return true;
  if (keys.includes('args') || keys.includes('per')) return false;
  const choosing = keys.filter((key) => key !== 'decision' && key !== 'approvers');
  // Which earlier calls were counted depends on the rule itself.
  const counts = (before.more_than ?? after.more_than) !== undefined;
  if (counts && choosing.some((key) => key !== 'more_than')) return false;
  if (!readsAlike(before, after)) return false;
  const [olds = [], news = []] = [before, after].map(({ runs = [] }) => runs.map(String));
  const nested = olds.every((one) => news.includes(one)) || news.every((one) => olds.includes(one));
  const alone = keys.length === 1 && (keys[0] !== 'runs' || (nested && olds.length * news.length > 0));
  return alone || choosing.every((key) => key === 'when');
}

/** An allow reads `runs`, `after` and `more_than` more narrowly than an ask or a deny does. */
function readsAlike(before: ToolRule, after: ToolRule): boolean {
  const narrows = (before.runs ?? before.after ?? before.more_than) !== undefined;
  return !narrows || (before.decision === 'allow') === (after.decision === 'allow');
}

/** Whether both rules' conditions give the same answer to every call, whatever that is. */
function answerAlike(keys: readonly string[], { before, after }: Rules): boolean {
  if (!before || !after) return true;
  const renamed = keys.length === 1 && keys[0] === 'tool' && before.more_than === undefined;
  return (
    renamed || (keys.every((key) => key === 'decision' || key === 'approvers') && readsAlike(before, after))
  );
}

export const TOOL_RULES: RuleList = {
  namedBy: 'name',
  conditions: ['when', 'per'],
  deciding: ['decision', 'approvers', 'tool', 'args', 'after', 'runs', 'more_than'],
  subject: (name) => `The tool rule ${name}`,
  trial(pair, { versions }) {
    const policies = SIDES.map((side) => versions[side].policy);
    const [before, after] = SIDES.map((side) => versions[side].policy.tools.rules[pair[side]?.index ?? -1]);
    const rules = { before, after };
    const own = [before, after].filter((rule) => rule !== undefined);
    const names = namesLike(own.flatMap(({ tools }) => tools));
    const labels = policies.flatMap((policy) => policy.labels);
    const backgrounds = backgroundsOf(policies, own);
    const alone = (side: Side, sample: Sample, judge?: typeof judgeRule): number[] => {
      const [rule, call] = [rules[side], callOf(sample)];
      const rulesFor = (): ToolRule[] => (rule && ruleNames(rule, rule.tools, call) ? [rule] : []);
      return backgrounds.map((background) => {
        const tools = { ...versions[side].policy.tools, default: background, rulesFor };
        return rulingOf(weighCall(tools, call, circumstancesOf(sample), judge)).strictness;
      });
    };

    // Conditions that answer alike need not be decided: it is enough to try each answer that they can give.
    const mayFail = own.some(
      ({ args, when, runs, per }) => args.length > 0 || (when ?? runs ?? per) !== undefined,
    );
    const answers: Judgement[] = [{ applies: true }, ...(mayFail ? [{ applies: false, error: '' }] : [])];
    const [was = [], is = []] = SIDES.map((side) =>
      names.flatMap((name) =>
        answers.flatMap((answer) => alone(side, new Map([['tool', name]]), () => answer)),
      ),
    );
    const stricter = (one: number[], other: number[]): boolean =>
      one.some((level, at) => level > (other[at] ?? 0));

    const keys = changedKeys(TOOL_RULES, pair);
    const { values, complete } = toolValues(own, labels);
    const related = policies.flatMap(({ tools }) => names.flatMap((name) => tools.rulesFor({ name })));
    return {
      own: { values: new Map([...values, ['tool', names]]), complete: complete && isSampled(keys, rules) },
      rest: toolValues([...new Set(related)], labels).values,
      onlyRestricts: answerAlike(keys, rules) && stricter(is, was) && !stricter(was, is),
      alone,
      whole(side, sample) {
        const { tools, guardrails } = versions[side].policy;
        return rulingOf(
          weighCall(tools, callOf(sample), circumstancesOf(sample, guardrails?.required_confirmations)),
        );
      },
      subject: describeCall,
    };
  },
};

/** A confirmation takes the place of the default, so it lets an operator approve what would have been denied. */
export const confirmations: Judge = (difference) => {
  const denies = SIDES.some((side) => difference.versions[side].policy.tools.default === 'deny');
  return members({
    added: [denies ? 'other' : 'tighter', 'The tool {item} now needs approval.'],
    removed: [denies ? 'other' : 'looser', 'The tool {item} is no longer listed as needing approval.'],
  })(difference);
};
