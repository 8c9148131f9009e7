import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { type Exchange, jsonHeaders, send } from '../../server/support/client.js';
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

/** One call through the gateway, whose prompt is the name of its plan. */
export const sendChat = (
  url: string,
  key: string,
  plan: string,
  stream: boolean,
  parent?: string,
): Exchange =>
  send(url, {
    path: '/v1/chat/completions',
    headers: jsonHeaders(key, {
      'x-holdpoint-plan': plan,
      ...(parent && { 'x-holdpoint-parent-plan': parent }),
    }),
    body: chatBody(plan, stream),
  });

export const sendRpc = (url: string, key: string, method: string, params: object): Exchange =>
  send(url, {
    path: '/rpc',
    headers: jsonHeaders(key),
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });

/** How a request ended: `answered`, `connection_lost`, or the code of its refusal. */
export async function outcomeOf({ ended }: Exchange): Promise<string> {
  const { status, text, failure } = await ended;
  if (failure) return 'connection_lost';
  return /"code":"(\w+)"/.exec(text)?.[1] ?? (status === 200 ? 'answered' : `status_${status}`);
}

/**
 * Eight callers, each with one call at a time. Every call is a plan of its own, which ties the provider's
 * record to the audit trail. Its parent is a team that asks for more than it may have, so some limit is
 * being fought over whenever a fault strikes.
 */
export function startLoad(urls: () => string[], keys: { free: string; budgeted: string }) {
  const outcomes = new Map<string, number>();
  let [serial, running] = [0, false];
  let callers: Promise<void>[];

  async function call(): Promise<string> {
    const [team, plan] = [`team-${Math.floor(serial / CALLS_PER_TEAM)}`, `call-${serial++}`];
    const random = chance(plan);
    const key = random.below(4) === 0 ? keys.budgeted : keys.free;
    return outcomeOf(sendChat(random.pick(urls()), key, plan, random.below(2) === 0, team));
  }

  async function keepCalling(): Promise<void> {
    while (running) {
      const outcome = urls().length > 0 ? await call() : 'no_server';
      outcomes.set(outcome, count(outcome) + 1);
      await sleep(outcome === 'answered' ? 1 : 25);
    }
  }
  const count = (outcome: string): number => outcomes.get(outcome) ?? 0;
  function resume(length = CALLERS): void {
    running = true;
    callers = Array.from({ length }, keepCalling);
  }
  resume();

  return {
    outcomes,
    /** Starts again after `close`, with that many callers. */
    resume,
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
