import type { ModelChoice } from '../../core/calls/choose.js';
import type { Hold } from '../../core/calls/hold.js';
import type { Dollars } from '../../core/money.js';
import type { ToolRules } from '../../core/tools/tool-calls.js';

/** Leave to make one call. */
export interface Ticket {
  readonly hold_id: string;
  readonly model: string;
  /** The model's name at its provider. */
  readonly model_id: string;
  readonly provider: string | null;
  readonly source: ModelChoice['source'];
  /** The output limit to send: the caller's own, or else the one that the budget needs, if any. */
  readonly max_output_tokens: number | undefined;
  readonly held: Dollars;
}

export interface AdmittedCall {
  readonly ticket: Ticket;
  readonly hold: Hold;
  readonly toolRules: ToolRules;
}
