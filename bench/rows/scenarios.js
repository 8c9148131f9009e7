import { compare, figure } from '../parts/compare.js';
import { EMPTY_CUCUMBER, HOLDPOINT_TEST, projectWith } from '../parts/project.js';
import { counted, sized } from '../parts/size.js';

const COUNT = sized(1000, 4);
const SCENARIOS = [
  'Given the setting "region" is "eu"\nAnd the setting "live_provider" is on\nWhen the "nightly" preflight runs\nThen the run is refused with "live_provider_not_approved"',
  'Given the task includes an image\nWhen a task with no tier is routed\nThen it goes to "atlas"',
  'Given a session on "wren"\nWhen the user picks "sage"\nThen the user is asked to confirm\nAnd the session is on "wren"',
  'Given the agent has spent $1.50\nWhen the agent makes a call that could cost $0.51\nThen the call is refused with "budget_exhausted"',
];

const projectOf = (length) =>
  projectWith(Array.from({ length }, (_, index) => SCENARIOS[index % SCENARIOS.length]));

export async function measure() {
  const [usual, large] = [projectOf(COUNT), projectOf(10 * COUNT)];
  const contenders = {
    'holdpoint test': usual.timeOf(HOLDPOINT_TEST),
    'holdpoint test, 10× scenarios': large.timeOf(HOLDPOINT_TEST),
    'Cucumber, with a step that does nothing': usual.timeOf(EMPTY_CUCUMBER),
  };
  const times = await compare(`${counted(COUNT)} scenarios, start to exit`, 'seconds', contenders, 7);
  const [ours, oursLarge, empty] = Object.values(times);
  figure("times Cucumber's time", ours / empty);
  figure('times the cost, at 10× the scenarios', oursLarge / ours);
}
