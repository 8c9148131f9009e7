// A check judges only the latest action of its kind. So "A is refused, B is allowed, then it is allowed" reads as if
// both went through.
import { collect } from '../engine/collect.js';
import { judgedIn } from './actions.js';
import { expectThat } from './expect.js';
import type { Action, Scenario, StepRefusal } from './scenario.js';

const SAYS_REFUSED = /denied|denial|refus|reject|block|turned away/i;

/** Whether a check judged it, or came between it and the next action. */
function isChecked(scenario: Scenario, action: Action): boolean {
  const next = scenario.actions.find(({ step }) => step > action.step);
  const between = scenario.steps.slice(action.step, next?.step);
  return judgedIn(scenario).has(action) || between.some(({ checks }) => checks);
}

async function isAnswered({ driver }: Scenario, { approval_id, details }: StepRefusal): Promise<boolean> {
  if (approval_id === undefined) return false;
  const ids = [approval_id, details?.approvals].flat();
  const approvals = (await collect(driver.approvals.list())).filter(({ id }) => ids.includes(id));
  // One that has been pruned can no longer show its answer.
  return (
    approvals.length === 0 ||
    approvals.some(({ decided_by, granted_by }) => decided_by !== null || granted_by.length > 0)
  );
}

/** Fails if a check accepted an allowed action, and nothing in the scenario shows that an earlier one was refused. */
export async function expectNoHiddenRefusal(scenario: Scenario, title: string): Promise<void> {
  const { actions, steps } = scenario;
  const accepted = actions.findLast((action) => action.outcome.ok && judgedIn(scenario).has(action));
  for (const action of actions) {
    const { kind = 'action', outcome, step } = action;
    if (outcome.ok || !accepted || step >= accepted.step || isChecked(scenario, action)) continue;
    // A refusal may be the scene itself, as in "A page that was denied does not count".
    if (steps[step]?.keyword === 'Given' && SAYS_REFUSED.test(title)) continue;
    const { code, message } = outcome.error;
    expectThat(
      await isAnswered(scenario, outcome.error),
      `The ${kind} in "${steps[step]?.text}" was refused with "${code}", and no step checks that: ${message}\nThe scenario passes on a later action alone. If the refusal is meant, check it in the step after it.`,
    );
  }
}
