import { expectThat } from './expect.js';
import { type Scenario, scenarioState } from './scenario.js';
import type { ScriptedReply } from './scripted/reply.js';

/** A model's reply to a piece of sound, and to a frame. Omitted parts get a normal reply. */
export interface MediaReply {
  readonly sound?: ScriptedReply;
  readonly frame?: ScriptedReply;
}

const OUTAGE = { status: 503, text: 'The model is down.' };
export const DOWN: MediaReply = { sound: OUTAGE, frame: OUTAGE };

/** The replies that a scenario has queued for its models. After those, each model answers normally. */
export class Replies {
  readonly #queued: { model: string; reply: MediaReply; times: number }[] = [];

  get hasOutage(): boolean {
    return this.#queued.some(({ reply, times }) => reply === DOWN && times > 0);
  }

  queue(model: string, reply: MediaReply, times = 1): void {
    this.#queued.push({ model, reply, times });
  }

  take(isAsked: (model: string) => boolean): MediaReply {
    const next = this.#queued.find(({ model, times }) => times > 0 && isAsked(model));
    if (next) next.times--;
    return next?.reply ?? {};
  }
}

export const repliesOf = scenarioState(() => new Replies());

/** Fails if an outage is queued. A step that calls no scripted model would silently ignore it. */
export function expectNoOutage(scenario: Scenario): void {
  expectThat(
    !repliesOf(scenario).hasOutage,
    'A model is still to be down, and this step cannot show that. Use a whole call, as in: When the agent calls the "default" tier',
  );
}
