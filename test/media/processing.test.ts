// Runs over a journal with sounds, answers and faults that no published step can make.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { succeeded } from '../../src/testing/expect.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { engineFor } from '../support/engine.js';
import {
  asTracks,
  generated,
  inChannel,
  mediaSkipReason,
  recording,
  screenRecording,
  silence,
  speech,
  word,
} from '../support/recordings.js';
import { closing, scratchFolder } from '../support/scratch.js';

const skip = mediaSkipReason();
const DAY = '20260301';
const DESCRIPTION = '{"description": "An editor is open."}';
const UNREADABLE = '{"_processing": {"state": "anal';

/** One segment that holds these files, in a journal that keeps no silence. */
async function journalWith(test, files: Record<string, string | Buffer>) {
  const journal = scratchFolder();
  const folder = join(journal, 'chronicle', DAY, 'desk', '090000_300');
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const provider = closing(test, await startScriptedProvider());
  provider.always({ text: DESCRIPTION });
  const { holdpoint } = engineFor(test, {
    providers: { main: { api: 'openai', base_url: provider.url } },
    models: {
      scribe: { provider: 'main', price: { per_audio_minute: 0.6 } },
      atlas: { provider: 'main', vision: true, context_tokens: 100_000, price: { input: 0, output: 10 } },
    },
    routing: { tiers: { default: 'atlas' } },
    media: { journal, transcribe_model: 'scribe', preserve_all: false },
  });
  const process = async () => succeeded(await holdpoint.media.process()).processed;
  return { holdpoint, folder, provider, process };
}

const holding = (path: string) => ({ [basename(path)]: readFileSync(path) });
const dentist = () => speech('Call the dentist.');
const quietened = (filter) =>
  recording('wav', '-i', speech('Call the dentist on Tuesday.'), '-af', filter, '-c:a', 'pcm_f32le');
const tooFast = () => word('stop', 400);
const BANG = `adelay=1000,aeval='val(0)+lt(t,0.05)*sin(t*3000)'`;

describe('only what is surely silence is deleted', { skip }, () => {
  for (const [what, make, state] of [
    ['speech in the subwoofer channel', () => inChannel(dentist(), 4, 6), 'analyzed'],
    ['speech on a second track', () => asTracks(silence(1), dentist()), 'analyzed'],
    ['one brisk word', () => word('stop', 260), 'analyzed'],
    ['a word too fast to be sure of', tooFast, 'empty'],
    // Too faint to transcribe, but a person could turn it up.
    ['a barely audible sentence', () => quietened('volume=-75dB'), 'empty'],
    ['a sentence too quiet for 16 bits', () => quietened('volume=-100dB'), 'empty'],
    ['a whisper after a bang', () => quietened(`volume=-65dB,${BANG}`), 'empty'],
    ['a whisper on a DC offset', () => quietened('volume=-40dB,dcshift=0.5'), 'empty'],
    ['faint hiss', () => recording('flac', ...generated('anoisesrc=d=3:c=pink:a=0.001:seed=1')), 'deleted'],
  ] as const) {
    it(`${what} is ${state}`, async (test) => {
      const { folder, process } = await journalWith(test, holding(make()));
      const [end] = await process();
      expect(end.state).to.equal(state);
      expect(existsSync(join(folder, end.file))).to.equal(state !== 'deleted');
    });
  }
});

describe("a video's sound that is not transcribed", { skip }, () => {
  for (const [what, make, unheard] of [
    ['a word too fast to be sure of', tooFast, true],
    ['silence', () => silence(2), undefined],
  ] as const) {
    it(`${unheard ? 'is' : 'is not'} marked as unheard speech if it is ${what}`, async (test) => {
      const video = recording('mkv', '-i', make(), ...generated('color=s=64x64:d=1'), '-c:a', 'flac');
      const [end] = await (await journalWith(test, holding(video))).process();
      expect([end.state, end.speech_unheard]).to.eql(['analyzed', unheard]);
    });
  }
});

describe('the description of a frame', { skip }, () => {
  const cutOff = {
    choices: [{ message: { content: DESCRIPTION }, finish_reason: 'length' }],
    usage: { prompt_tokens: 10, completion_tokens: 1000 },
  };
  for (const [how, reply, requests] of [
    ['in a code fence', { text: `Here it is:\n\`\`\`json\n${DESCRIPTION}\n\`\`\`` }, 1],
    ['with further keys', { text: '{"description": "An editor is open.", "apps": ["vim"]}' }, 1],
    ['in prose', { text: 'An editor is open.' }, 2],
    ['in another shape', { text: '{"summary": "An editor is open."}' }, 2],
    ['with no words', { text: '{"description": " "}' }, 2],
    ['cut off at its token limit', { raw: JSON.stringify(cutOff) }, 2],
  ] as const) {
    it(`is ${requests === 1 ? 'taken' : 'asked for again'} when it comes ${how}`, async (test) => {
      const { provider, process } = await journalWith(test, holding(screenRecording({ frames: 1 })));
      provider.script(reply);
      expect((await process())[0].state).to.equal('analyzed');
      expect(provider.requests).to.have.length(requests);
    });
  }

  it('is left pending, and unpaid, when the provider says that the key is wrong', async (test) => {
    const { holdpoint, provider, process } = await journalWith(test, holding(screenRecording({ frames: 1 })));
    provider.script({ status: 401 });
    expect((await process())[0]).to.include({ state: 'pending', reason_code: 'provider_error' });
    expect(succeeded(await holdpoint.spend()).total.cost).to.equal('0.00');
  });
});

describe('an output that cannot be read', { skip }, () => {
  it('blocks the day if no recording is beside it', async (test) => {
    const { holdpoint, process } = await journalWith(test, { 'screen.jsonl': UNREADABLE });
    await process();
    const { segments, blockers } = succeeded(await holdpoint.media.status(DAY));
    expect(Object.values(segments)).to.eql([{ screen: 'pending' }]);
    expect(blockers.map(({ detail }) => detail)).to.eql(['screen=pending']);
  });

  it('has its recording processed again', async (test) => {
    const files = { 'audio.jsonl': UNREADABLE, 'audio.flac': readFileSync(dentist()) };
    const { holdpoint, process } = await journalWith(test, files);
    await process();
    const { segments } = succeeded(await holdpoint.media.status(DAY));
    expect(Object.values(segments)).to.eql([{ audio: 'analyzed' }]);
  });
});
