import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { jsonHeaders, send } from '../../server/support/client.js';
import { eventually } from '../../server/support/waiting.js';
import { chance } from './chance.js';
import { MOST_TOKENS } from './provider.js';

const CALLERS = 8;
const CALLS_PER_TEAM = 24;

export const chatBody = (plan: string, stream: boolean): string =>
  JSON.stringify({
    model: 'atlas',
    max_tokens: MOST_TOKENS,
    stream,
    messages: [{ role: 'user', content: plan }],
  });

/**
 * Eight callers, each with one call at a time. Every call is a plan of its own, which ties the provider's
 * record to the audit trail. Its parent is a team that asks for more than it may have, so some limit is
 * being fought over whenever a fault strikes.
 */
export function startLoad(urls: () => string[], keys: { free: string; budgeted: string }) {
  const outcomes = new Map<string, number>();
  let [serial, running] = [0, true];

  async function call(): Promise<string> {
    const [team, plan] = [`team-${Math.floor(serial / CALLS_PER_TEAM)}`, `call-${serial++}`];
    const random = chance(plan);
    const key = random.below(4) === 0 ? keys.budgeted : keys.free;
    const { status, text, failure } = await send(random.pick(urls()), {
      path: '/v1/chat/completions',
      headers: jsonHeaders(key, { 'x-holdpoint-plan': plan, 'x-holdpoint-parent-plan': team }),
      body: chatBody(plan, random.below(2) === 0),
    }).ended;
    if (failure) return 'connection_lost';
    return /"code":"(\w+)"/.exec(text)?.[1] ?? (status === 200 ? 'answered' : `status_${status}`);
  }

  const callers = Array.from({ length: CALLERS }, async () => {
    while (running) {
      const outcome = urls().length > 0 ? await call() : 'no_server';
      outcomes.set(outcome, count(outcome) + 1);
      await sleep(outcome === 'answered' ? 1 : 25);
    }
  });
  const count = (outcome: string): number => outcomes.get(outcome) ?? 0;

  return {
    outcomes,
    /** Waits until so many more calls have ended like this. */
    async more(calls: number, outcome = 'answered'): Promise<void> {
      const wanted = count(outcome) + calls;
      await eventually(() => expect(count(outcome), JSON.stringify([...outcomes])).to.be.at.least(wanted));
    },
    async close(): Promise<void> {
      running = false;
      await Promise.all(callers);
    },
  };
}
