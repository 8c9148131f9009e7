// Which runs were given a reply, so that the request which carries it on can join one of them.
import type { Mark } from './mark.js';

/** One run's place at a turn. */
export interface Place {
  readonly plan: string;
  /** When it got the reply, or was last claimed. */
  readonly at: number;
  /** A hash of the messages that carried the reply on. Until some do, the run is waiting. */
  readonly next?: string;
  /** That request got no reply, so it may be sent again. */
  readonly unanswered?: true;
  /** That request might have been another run's. */
  readonly doubtful?: true;
}

/** A reply after one history. Runs that have been the same so far share it. */
export interface Turn extends Mark {
  /** A hash of how their conversation opened. */
  readonly opening: string;
  /** The runs that wait are in the order in which they are to be claimed. */
  readonly places: readonly Place[];
  /** The id of a record with more runs that wait. */
  readonly more?: string;
}

/** What is kept of a reply once it goes to its caller. */
export interface Delivery extends Pick<Turn, 'opening'> {
  readonly marks: readonly Mark[];
}

export const isWaiting = ({ next }: Place): boolean => next === undefined;

/** The turns that a request may carry on. */
export interface Continuation {
  /** Those that fit it best, as they were read before the transaction. */
  readonly turns: readonly Turn[];
  /** The id that a turn has if the request shows its whole history. */
  readonly exact?: string;
  /** As in a `Place`. */
  readonly next: string;
  /** The fit may be chance, so the request cannot be taken for a turn that was rewritten. */
  readonly isWeak?: boolean;
}

/** The turn at which a call joined its run. */
export type Claim = Pick<Turn, 'id' | 'opening'> & Pick<Place, 'plan'>;
