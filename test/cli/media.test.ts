import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { expect } from 'chai';
import { screens, sound } from '../../src/testing/media/recordings.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { eventually, latch } from '../server/support/waiting.js';
import { mediaSkipReason } from '../support/recordings.js';
import { closing } from '../support/scratch.js';
import { Terminal } from '../support/terminal.js';

describe('recordings at the command line', { skip: mediaSkipReason() }, () => {
  test('a name that looks like an option and a protocol is only a name', async () => {
    const terminal = new Terminal({ '-pipe:0.flac': await sound('note.flac', 'speech', 3) });
    const { status, stdout } = await terminal.run('holdpoint media triage -- -pipe:0.flac');
    expect(status).to.equal(0);
    expect(stdout).to.include('usable');
  });

  test("a scenario works on a copy of a team's own sample", async () => {
    const terminal = new Terminal({
      'samples/standup.flac': await sound('standup.flac', 'speech', 3),
      'holdpoint.yaml': `
        providers: { main: { api: openai, base_url: "https://models.example/v1", api_key_env: MODELS_API_KEY } }
        models: { scribe: { provider: main, price: { per_audio_minute: 0.60 } } }
        media: { journal: tapes, preserve_all: true, transcribe_model: scribe }`,
      'features/recordings.feature': `
        Feature: Recordings
          Example: A note
            Given the recording "note.flac" is a copy of "samples/standup.flac"
            When the journal is processed
            Then the recording "note.flac" was sent to "scribe"`,
    });
    const { status, stdout } = await terminal.runProgram('holdpoint test');
    expect(status, stdout).to.equal(0);
    expect(readdirSync(terminal.pathOf('samples'))).to.deep.equal(['standup.flac']);
  });

  test('a run that is killed loses only the answer that never came', async (t) => {
    const provider = closing(t, await startScriptedProvider());
    const segment = 'tapes/chronicle/20260301/desk/090000_300';
    const terminal = new Terminal({
      [`${segment}/screen.mp4`]: await screens('screen.mp4', 2),
      'holdpoint.yaml': `
        providers: { main: { api: openai, base_url: "${provider.url}" } }
        models: { atlas: { provider: main, vision: true, context_tokens: 100000 } }
        routing: { tiers: { look: atlas } }
        media: { journal: tapes, describe_tier: look }`,
    });
    const description = { text: '{"description": "An editor is open."}' };
    provider.always(description);
    provider.script(description, { pause: { at: 'start', until: latch().until } });
    const child = terminal.start('holdpoint media process --lease 2', 'ignore');
    t.after(() => child.kill('SIGKILL'));
    await eventually(() => expect(provider.requests).to.have.length(2));
    child.kill('SIGKILL');
    await once(child, 'exit');

    await terminal.run('holdpoint media process');
    const [, ...answers] = terminal.read(`${segment}/screen.jsonl`).trimEnd().split('\n');
    expect(answers).to.have.length(2);
    expect(provider.requests).to.have.length(3);
    expect(readdirSync(terminal.pathOf(segment))).to.have.members(['screen.mp4', 'screen.jsonl']);
  });
});
