import { refuseUnknownModel } from '../../core/models/model.js';
import { succeeded } from '../expect.js';
import { DOWN, type MediaReply, repliesOf } from '../replies.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup } from '../step.js';

const BAD: MediaReply = { sound: { raw: '<html>Hello</html>' }, frame: { text: 'I cannot help with that.' } };

const replying = (reply: MediaReply) => (scenario: Scenario, model: string, times: number) => {
  const { models } = scenario.policy.policy;
  if (!models.find(model)) succeeded(refuseUnknownModel(models, model));
  repliesOf(scenario).queue(model, reply, times);
};

export const outageSteps: StepGroup = ({ Given, step }) => {
  Given(
    '{holdpoint-string} will be down for {holdpoint-count} call(s)',
    step('"atlas" will be down for 1 call', replying(DOWN)),
  );
};

export const mediaAnswerSteps: StepGroup = ({ Given, step }) => {
  Given(
    '{holdpoint-string} will give {holdpoint-count} good answer(s)',
    step('"atlas" will give 1 good answer', replying({})),
  );
  Given(
    '{holdpoint-string} will give {holdpoint-count} bad answer(s)',
    step('"atlas" will give 5 bad answers', replying(BAD)),
  );
};
