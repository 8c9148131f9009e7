import { expectThat } from './expect.js';
import { type Scenario, scenarioState } from './scenario.js';
import type { ScriptedReply } from './scripted/reply.js';

/** A model's reply to a piece of sound, and to a frame. What it leaves out is as in a good one. */
export interface Reply {
  readonly sound?: ScriptedReply;
  readonly frame?: ScriptedReply;
}

const OUTAGE = { status: 503, text: 'The model is down.' };
export const DOWN: Reply = { sound: OUTAGE, frame: OUTAGE };

/** What a scenario has said that its models will do. Once that is used up, their answers are good. */
export class Replies {
  readonly #queued: { model: string; reply: Reply; times: number }[] = [];

  get hasOutage(): boolean {
    return this.#queued.some(({ reply, times }) => reply === DOWN && times > 0);
  }

  queue(model: string, reply: Reply, times = 1): void {
    this.#queued.push({ model, reply, times });
  }

  take(isAsked: (model: string) => boolean): Reply {
    const next = this.#queued.find(({ model, times }) => times > 0 && isAsked(model));
    if (next) next.times--;
    return next?.reply ?? {};
  }
}

export const repliesOf = scenarioState(() => new Replies());

/** For a step that asks no scripted model, and would otherwise pass as if the outage had made no difference. */
export function expectNoOutage(scenario: Scenario): void {
  expectThat(
    !repliesOf(scenario).hasOutage,
    'A model is still to be down, and this step cannot show that. Use a whole call, as in: When the agent calls the "default" tier',
  );
}
