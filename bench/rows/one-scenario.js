// How long an author waits for one scenario, which is nearly all loading.
import { compare, figure } from '../parts/compare.js';
import { CUCUMBER, EMPTY_CUCUMBER, HOLDPOINT_TEST, projectWith } from '../parts/project.js';
import { inRepository } from '../parts/setup.js';

const SCENARIO = `Given a plan that may spend $2.00
  When the agent makes a call that could cost $2.01
  Then the call is refused with "budget_exhausted"`;

export async function measure() {
  const { feature, timeOf } = projectWith([SCENARIO]);
  const contenders = {
    'cucumber-js in this repository': timeOf([CUCUMBER, feature], inRepository('.')),
    'holdpoint test': timeOf(HOLDPOINT_TEST),
    'Cucumber, with a step that does nothing': timeOf(EMPTY_CUCUMBER),
  };
  const [here, published, empty] = Object.values(
    await compare('One scenario, start to exit', 'seconds', contenders, 7),
  );
  figure("times Cucumber's time, in this repository", here / empty);
  figure('the same, under holdpoint test', published / empty);
}
