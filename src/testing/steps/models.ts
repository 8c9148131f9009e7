import { refuseUnknownModel } from '../../core/models/model.js';
import { succeeded } from '../expect.js';
import { DOWN, repliesOf, type MediaReply } from '../replies.js';
import type { Scenario } from '../scenario.js';
import { given, type PublishedStep } from '../step.js';

const BAD: MediaReply = { sound: { raw: '<html>Hello</html>' }, frame: { text: 'I cannot help with that.' } };

const replying = (reply: MediaReply) => (scenario: Scenario, model: string, times: number) => {
  const { models } = scenario.policy.policy;
  if (!models.find(model)) succeeded(refuseUnknownModel(models, model));
  repliesOf(scenario).queue(model, reply, times);
};

export const outageSteps: PublishedStep[] = [
  given('{string} will be down for {count} call(s)', '"atlas" will be down for 1 call', replying(DOWN)),
];

export const mediaAnswerSteps: PublishedStep[] = [
  given('{string} will give {count} good answer(s)', '"atlas" will give 1 good answer', replying({})),
  given('{string} will give {count} bad answer(s)', '"atlas" will give 5 bad answers', replying(BAD)),
];
