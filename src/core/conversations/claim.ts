// Which run a call joins, of those that were given the reply which it carries on.
import { type AdmittedCall, type CallCommand, decideCall } from '../calls/admit.js';
import type { Decision, Scope } from '../decision.js';
import type { Plan } from '../plans/plan.js';
import { mapOutcome, type Outcome } from '../refusal.js';
import type { State } from '../state.js';
import type { ToolHistory, UsedTool } from '../tools/history.js';
import { claimed } from './places.js';
import { type Continuation, isWaiting, type Place, type Turn } from './turn.js';

interface Candidate extends Place {
  readonly turn: Turn;
}

const latest = (places: readonly Candidate[]): Candidate | undefined =>
  places.toSorted((a, b) => a.at - b.at).at(-1);

/** A request that finds no run waiting is a retry, or a turn that is made again. It never gets a new run. */
function choose(places: readonly Candidate[], { next, isWeak }: Continuation): Candidate | undefined {
  const firstInLine = (place: Candidate): boolean => place.turn.places.find(isWaiting)?.plan === place.plan;
  const waiting = latest(places.filter(firstInLine));
  const same = places.filter((place) => place.next === next);
  const retried = latest(same.filter(({ unanswered }) => unanswered));
  if (retried && (!waiting || retried.at >= waiting.at)) return retried;
  const likely = waiting ?? latest(same) ?? latest(places.filter(({ unanswered }) => unanswered));
  if (likely || isWeak) return likely;
  // Two claims by the same messages may be a request and its repeat, which then left the first run free.
  const lastBy = new Map(places.map((place) => [place.next, place]));
  const isRepeated = (place: Candidate): boolean => lastBy.get(place.next) !== place;
  return latest(places.filter(isRepeated)) ?? latest(places);
}

/** A history is taken to be whole, unless no run with that whole history waits and another has come to wait since. */
function likeliest(places: readonly Candidate[], { exact }: Continuation): readonly Candidate[] {
  const whole = places.filter(({ turn }) => turn.id === exact);
  const since = latest(whole)?.at ?? -Infinity;
  const isTrimmed = !whole.some(isWaiting) && places.some((place) => isWaiting(place) && place.at >= since);
  return isTrimmed || whole.length === 0 ? places : whole;
}

/** Every tool that any of the runs has used, at its highest count. One that not all have used is doubtful. */
function historyOfAny(histories: readonly (ToolHistory | undefined)[]): ToolHistory | undefined {
  const all = histories.flatMap((history) => history?.tools ?? []);
  const byName = new Map<string, UsedTool[]>();
  for (const tool of all) {
    const name = JSON.stringify([tool.name, tool.toolset, tool.aliases]);
    byName.set(name, [...(byName.get(name) ?? []), tool]);
  }
  const tools = [...byName.values()].flatMap((uses) => {
    const [most] = uses.toSorted((a, b) => b.calls - a.calls);
    const isSure = uses.filter(({ doubtful }) => !doubtful).length === histories.length;
    return most ? { ...most, doubtful: isSure ? undefined : (true as const) } : [];
  });
  const overflowed = histories.some((history) => history?.overflowed) || undefined;
  // With no tallies, any tool beyond those named may have been used.
  return tools.length > 0 ? { tools, overflowed } : undefined;
}

/** A run that was last here this long before the chosen one casts no doubt on a whole history, and sends no retry. */
const RIVALRY_MILLISECONDS = 3_600_000;

/** The runs with another past that the request would fit as well, if its client has trimmed or edited it. */
function rivalsOf(chosen: Candidate, places: readonly Candidate[], { exact, next }: Continuation): string[] {
  const isWhole = chosen.turn.id === exact;
  const isEdited = !isWaiting(chosen) && chosen.next !== next;
  function isRival(place: Candidate): boolean {
    if (place.plan === chosen.plan) return false;
    const isRecent = place.at > chosen.at - RIVALRY_MILLISECONDS;
    if (isWhole && place.turn.id === exact) return isEdited && isRecent;
    if (isWaiting(place)) return isRecent || !isWhole;
    return isRecent && (place.next === next || place.doubtful === true);
  }
  return [...new Set(places.filter(isRival).map(({ plan }) => plan))];
}

interface LikelyRun {
  readonly run: Plan;
  readonly turn: Turn;
  readonly isDoubtful: boolean;
  /** In place of its own, where the request might be another run's. */
  readonly tool_history?: ToolHistory;
}

/** The run that a request would join now. */
export function likelyRun(state: State, continues: Continuation | undefined): LikelyRun | undefined {
  const turns = continues?.turns.flatMap(({ id }) => state.get('turn', id) ?? []) ?? [];
  const places = turns.flatMap((turn) => turn.places.map((place) => ({ ...place, turn })));
  const chosen = continues && choose(likeliest(places, continues), continues);
  // The plan may have been pruned a moment ago.
  const run = chosen && state.get('plan', chosen.plan);
  if (!run) return undefined;
  const rivals = rivalsOf(chosen, places, continues).flatMap((id) => state.get('plan', id) ?? []);
  const isDoubtful = rivals.length > 0;
  const tool_history = isDoubtful
    ? historyOfAny([run, ...rivals].map((each) => each.tool_history))
    : undefined;
  return { run, turn: chosen.turn, isDoubtful, tool_history };
}

/** Decides a call in the run that it carries on, and claims that run. Any other call is decided as it is. */
export function decideInRun(
  scope: Scope,
  state: State,
  { request: { continues, ...request }, holdId }: CallCommand,
): Decision<Outcome<AdmittedCall>> {
  const likely = likelyRun(state, continues);
  if (!continues || !likely) return decideCall(scope, state, { request, holdId });

  const { run, turn, isDoubtful, tool_history } = likely;
  const plan = run.id;
  const { outcome, events } = decideCall(scope, state, {
    request: { ...request, plan, alone: false },
    holdId,
  });
  const claim: Place = {
    plan,
    at: scope.now,
    next: continues.next,
    ...(!outcome.ok && { unanswered: true }),
    ...(isDoubtful && { doubtful: true }),
  };
  const changes = claimed(state, turn, claim);
  if (run.alone || tool_history) changes.push({ type: 'run_carried_on', plan, tool_history });
  return {
    outcome: mapOutcome(outcome, (call) => ({
      ...call,
      claim: { id: turn.id, opening: turn.opening, plan },
    })),
    events: [...events, ...changes],
  };
}
