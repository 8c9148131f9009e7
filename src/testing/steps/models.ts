import { expectListed } from '../policy-change.js';
import { DOWN, type MediaReply, repliesOf } from '../replies.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup } from '../step.js';

const BAD: MediaReply = { sound: { raw: '<html>Hello</html>' }, frame: { text: 'I cannot help with that.' } };

const replying = (reply: MediaReply) => (scenario: Scenario, model: string, times: number) => {
  expectListed(scenario, model);
  repliesOf(scenario).queue(model, reply, times);
};

export const outageSteps: StepGroup = ({ Given, step }) => {
  Given('{holdpoint-string} will be down for {holdpoint-count} call(s)', step('atlas', '2', replying(DOWN)));
};

export const mediaAnswerSteps: StepGroup = ({ Given, step }) => {
  Given('{holdpoint-string} will give {holdpoint-count} good answer(s)', step('atlas', '2', replying({})));
  Given('{holdpoint-string} will give {holdpoint-count} bad answer(s)', step('atlas', '5', replying(BAD)));
};
