import { route } from '../../core/routing/route.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import { type DraftScenario, quoted } from '../gherkin.js';
import type { KeyMutator } from './mutant.js';

const processing = (name: string, content: string, check: string): DraftScenario => [
  `Given the recording "${name}" ${content}`,
  'When the journal is processed',
  `Then ${check}`,
];
const ofSpeech = (check: string): DraftScenario => processing('audio.flac', 'holds speech', check);
const ofAScreen = (check: string): DraftScenario => processing('screen.mp4', 'shows 1 screen', check);

export const preservationMutants: KeyMutator = ({ base, at }) => {
  const { preserve_all } = base.policy.media;
  const fate = preserve_all ? 'kept' : 'deleted';
  return [
    {
      at,
      value: !preserve_all,
      change: `turned ${preserve_all ? 'off' : 'on'}`,
      title: `A silent recording is ${fate}`,
      drafts: () => [processing('audio.flac', 'holds silence', `the recording "audio.flac" is ${fate}`)],
    },
  ];
};

export const transcriberMutants: KeyMutator = ({ base, at }) => {
  const { transcribe_model = '' } = base.policy.media;
  const model = quoted(transcribe_model);
  const draft = ofSpeech(`the recording "audio.flac" was sent to ${model}`);
  return [{ at, change: 'removed', title: `Speech is transcribed by ${model}`, drafts: () => [draft] }];
};

export const videoSoundMutants: KeyMutator = ({ base, at }) => {
  const { transcribe_video } = base.policy.media;
  const check = `the recording "meeting.mp4" has ${transcribe_video ? 'no ' : ''}speech left unheard`;
  return [
    {
      at,
      value: !transcribe_video,
      change: `turned ${transcribe_video ? 'off' : 'on'}`,
      title: `A video's speech is ${transcribe_video ? 'transcribed' : 'left unheard'}`,
      drafts: () => [processing('meeting.mp4', 'is a video with speech', check)],
    },
  ];
};

export const describerMutants: KeyMutator = ({ base: { policy }, at }) => {
  const modelOf = (tier?: string): string | null =>
    route(policy, { tier, needs: { vision: true } }).chosen_model;
  const model = modelOf(policy.media.describe_tier);
  // Without the line, frames go to the default tier, which may choose the same.
  if (model === modelOf()) return [];
  const where = model === null ? 'no model' : quoted(model);
  const draft = ofAScreen(`the recording "screen.mp4" was sent to ${where}`);
  return [{ at, change: 'removed', title: `Screens go to ${where}`, drafts: () => [draft] }];
};

export const followUpMutants: KeyMutator = ({ base, at }) => {
  const { follow_up } = base.policy.media;
  const { prompt = '', tier = DEFAULT_TIER } = follow_up[Number(at.at(-1))] ?? {};
  const name = quoted(prompt.split('\n', 1).join());
  const queued = `the follow-up ${name} was queued for the ${quoted(tier)} tier`;
  // If two follow-ups share a prompt, only the number of tasks shows that one is gone.
  const count = follow_up.length;
  const checks = [queued, `${count} follow-up ${count === 1 ? 'task was' : 'tasks were'} queued`];
  const mutant = {
    title: `A segment is followed up with ${name}`,
    drafts: () => [...checks.map(ofSpeech), ...checks.map(ofAScreen), ofSpeech(queued)],
  };
  return [
    { ...mutant, at, change: `removed the follow-up ${name}` },
    ...(tier === DEFAULT_TIER ? [] : [{ ...mutant, at: [...at, 'tier'], change: 'removed' }]),
  ];
};
