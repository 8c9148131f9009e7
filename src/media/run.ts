import type { Context } from '../engine/context.js';
import type { Gateway } from '../gateway/pipeline.js';
import type { Handler } from './records/output.js';

/** Why a file stays pending. An outage may end by itself; anything else needs an operator. */
export interface Obstacle {
  readonly code: string;
  readonly message: string;
  readonly outage: boolean;
}

/** What the files of one run share. */
export interface ProcessingRun {
  readonly context: Context;
  readonly gateway: () => Promise<Gateway>;
  readonly lease_seconds: number;
  readonly progress: (text: string) => void;
  /** A provider that is down is not tried again for every further file. */
  readonly outages: Map<Handler, Obstacle>;
}

export const LEASE_LOST: Obstacle = {
  code: 'lease_lost',
  message: 'This run stalled for longer than its lease, and another has taken the file over.',
  outage: false,
};
