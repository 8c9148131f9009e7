import { emptyAccount } from '../../../core/budgets/account.js';
import type { Module } from '../../../core/module.js';
import { put } from '../../../core/state.js';
import { alertsAfter, type BudgetAlerted } from './alerts.js';

declare module '../../../core/extensions.js' {
  interface ModuleEvents {
    alerts: BudgetAlerted;
  }
}

/** Notices when a budget reaches one of its `alert_at_percent`. The account itself remembers which have fired. */
export const alerts: Module<never, BudgetAlerted> = {
  records: {},
  apply: {
    budget_alert({ account: reference, mark }, state) {
      const stored = state.get('account', reference.id);
      const account = stored && stored.ends_at === reference.ends_at ? stored : emptyAccount(reference);
      return [put('account', { ...account, alerted: [...(account.alerted ?? []), mark] })];
    },
  },
  react: alertsAfter,
};
