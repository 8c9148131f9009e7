import type { Path } from '../faults.js';
import type { Dollars } from '../money.js';

export type Unit = 'count' | 'dollars' | 'seconds';

/** A most that one plan or one budget may use. */
export interface Limit {
  /** Its place in the policy's file, whose steps joined by dots are what refusals call it. */
  readonly at: Path;
  /** The budget that it is over. Absent for a limit on each plan. */
  readonly budget?: string;
  /** What is counted, after the words "The most": "steps that a plan may take". */
  readonly noun: string;
  readonly unit: Unit;
  readonly at_most: number | Dollars;
}
