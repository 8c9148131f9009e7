import { accept, type Outcome } from '../../core/refusal.js';
import { stopPlan } from '../../engine/plans/plans.js';
import { answerApproval } from '../../engine/tools/approvals.js';
import { idIn, urlOf, type Visit } from './visit.js';

/** Runs a use case as the operator, and gives the address that shows its result. */
export type Act = (visit: Visit) => Promise<Outcome<string>>;

export function answer(verdict: 'granted' | 'denied'): Act {
  return async (visit) => {
    const answered = await answerApproval(visit.context, verdict, { id: idIn(visit) });
    return answered.ok ? accept(urlOf('home', { answered: answered.value.id })) : answered;
  };
}

export const stop: Act = async (visit) => {
  const stopped = await stopPlan(visit.context, idIn(visit));
  return stopped.ok ? accept(urlOf('plan', { id: stopped.value.id })) : stopped;
};
