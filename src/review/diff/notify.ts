import { asEntry } from '../../policy/catalogs/facts.js';
import type { Judge } from './change.js';
import { changed, entry, members } from './judges.js';

// Telling people lets nothing through and stops nothing, so none of these is looser or tighter.

const wholeReceiver = entry('The receiver {1}', {
  added: ['other', 'Messages now go to the address in that variable.'],
  removed: ['other', 'It is no longer told of anything.'],
});

const RECEIVER_KEYS: Readonly<Record<string, Judge>> = {
  events: members({
    added: ['other', 'The receiver {1} is now told of {item}.'],
    removed: ['other', 'The receiver {1} is no longer told of {item}.'],
  }),
  secret_env: changed('The variable with the signing secret of the receiver {1}'),
  format: changed('The format for the receiver {1}'),
  console_url: changed("The console's address for the receiver {1}"),
};

/** A receiver goes by its `url_env`, wherever it stands in the list. */
export const receiver: Judge = (difference) => {
  if (difference.before === undefined || difference.after === undefined) return wholeReceiver(difference);
  return Object.entries(RECEIVER_KEYS).flatMap(([key, judge]) => {
    const [before, after] = [asEntry(difference.before)[key], asEntry(difference.after)[key]];
    return before === after ? [] : judge({ ...difference, at: [...difference.at, key], before, after });
  });
};

export const thresholds: Judge = (difference) =>
  members({
    added: ['other', 'The budget {1} now alerts at {item}.'],
    removed: ['other', 'The budget {1} no longer alerts at {item}.'],
  })({ ...difference, before: inPercent(difference.before), after: inPercent(difference.after) });

const inPercent = (list: unknown): string[] => (Array.isArray(list) ? list.map((each) => `${each}%`) : []);
