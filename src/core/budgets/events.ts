import type { AccountReference } from './account.js';
import type { BudgetAlert } from './view.js';

export interface BudgetAlerted {
  readonly type: 'budget_alert';
  readonly account: AccountReference;
  /** What the account remembers, so that the alert does not fire again. */
  readonly mark: string;
  readonly alert: BudgetAlert;
}
