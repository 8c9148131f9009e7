import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, it, type TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseBuffer } from 'music-metadata';
import { audioPieces } from '../../src/modules/media/triage/audio-pieces.js';
import { qualifyingFrames } from '../../src/modules/media/triage/qualifying-frames.js';
import { triage } from '../../src/modules/media/triage/triage.js';
import { MARKER_PACKAGES, VOICE_PACKAGES } from '../../src/modules/media/triage/errors.js';
import { outputOf, wholeOutputOf } from '../../src/modules/media/triage/program.js';
import { DrawnScreen } from '../../src/testing/media/recordings.js';
import {
  filmed,
  joined,
  mediaSkipReason,
  recording,
  shadesOf,
  silence,
  speech,
} from '../support/recordings.js';
import { scratchFolder } from '../support/scratch.js';

const skip = mediaSkipReason();
const sentence = (): string => speech('Remind me to call the dentist on Tuesday morning.');

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

it('advises the versions that the package asks for', () => {
  const { peerDependencies } = JSON.parse(
    readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
  );
  for (const advised of [...VOICE_PACKAGES, ...MARKER_PACKAGES]) {
    const [name, version] = advised.split(/(?<=.)@/);
    assert.equal(peerDependencies[name], version);
  }
});

describe('pieces of audio', { skip }, () => {
  it('leave out silence, state their length and are the same every time', async () => {
    const file = joined(sentence(), silence(15), sentence());
    const pieces = await all(audioPieces(file, { max_seconds: 6 }));
    assert.deepEqual(
      pieces.map(({ index }) => index),
      [0, 1],
    );
    assert.ok(pieces[1].start_seconds > 12);
    for (const { flac, seconds } of pieces) {
      const { duration, sampleRate, numberOfChannels } = (await parseBuffer(flac)).format;
      assert.deepEqual([duration, sampleRate, numberOfChannels], [seconds, 16_000, 1]);
      assert.ok(seconds <= 6);
    }
    assert.deepEqual(await all(audioPieces(file, { max_seconds: 6 })), pieces);
  });

  it('are cut in a pause, with nothing lost between them', async () => {
    const talk = recording('flac', '-i', sentence(), '-t', '2');
    const [first, second] = await all(audioPieces(joined(talk, silence(0.4), talk), { max_seconds: 3 }));
    assert.ok(first.seconds > 2 && first.seconds < 2.4, `Cut at ${first.seconds}.`);
    assert.equal(second.start_seconds, first.seconds);
    assert.equal(Math.round((first.seconds + second.seconds) * 1000), 4400);
  });
});

describe('qualifying frames', { skip }, () => {
  it('are those that triage counts, with their times, and leave no handler on the process', async () => {
    const handlers = () => [process.listeners('uncaughtException'), process.listeners('unhandledRejection')];
    const before = handlers();
    const file = filmed(
      [1, 1, 3, 3, 5].map((lines) => new DrawnScreen().text(lines)),
      { rate: 2 },
    );
    const frames = await all(qualifyingFrames(file));
    assert.deepEqual(
      frames.map(({ seconds }) => seconds),
      [0, 1, 2],
    );
    assert.equal((await triage(file)).qualified_count, 3);
    assert.deepEqual(handlers(), before);
  });

  it('black out a window wherever it moves, and only the window, even at a slant', async () => {
    const screens = [40, 340].map((left) => new DrawnScreen().window([left, 140, 240, 200]));
    const frames = await all(qualifyingFrames(filmed(screens, { filter: 'rotate=0.2:c=white' })));
    const [first, second] = frames.map(({ png }) => shadesOf(png));
    assert.deepEqual([first(160, 210), second(460, 270)], [0, 0]);
    // The last is inside the upright box around the slanted window.
    for (const shade of [first(460, 270), second(160, 210), first(270, 115)]) assert.ok(shade > 200);
  });
});

describe(
  'a decoder in trouble',
  { skip: skip || (process.platform === 'win32' && 'needs a POSIX shell') },
  () => {
    function replaceFfmpeg(test: TestContext, script: string): void {
      const [folder, path] = [scratchFolder(), process.env.PATH];
      writeFileSync(join(folder, 'ffmpeg'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      process.env.PATH = folder + delimiter + path;
      test.after(() => (process.env.PATH = path));
    }
    const STARTS = '[ "$1" = -version ] && exit 0';

    it('fails the file that it crashes on', async (test) => {
      const file = sentence();
      replaceFfmpeg(test, `${STARTS}; ulimit -c 0; kill -SEGV $$`);
      assert.deepEqual(await triage(file), {
        kind: 'audio',
        verdict: 'failed',
        reason_code: 'corrupt_input',
      });
    });

    for (const [trouble, script, expected] of [
      ['cannot start', 'exit 127', { code: 'media_tool_missing' }],
      [
        'lacks the codec',
        `${STARTS}; echo 'Decoder (codec flac) not found for input stream' >&2; exit 1`,
        { code: 'media_tool_missing' },
      ],
      ['is told to stop', `${STARTS}; exit 255`, /told to stop/],
    ] as const) {
      it(`gives no verdict when it ${trouble}`, async (test) => {
        const file = sentence();
        replaceFfmpeg(test, script);
        await assert.rejects(triage(file), expected);
      });
    }

    it('is ended when it hangs', async (test) => {
      replaceFfmpeg(test, `${STARTS}; exec sleep 600`);
      const limits = { silentSeconds: 0.05, totalSeconds: 600 };
      await assert.rejects(wholeOutputOf('ffmpeg', [], { limits }), /ran out of time/);
    });

    it('is not blamed for a slow reader', async (test) => {
      replaceFfmpeg(test, 'exec head -c 1000000 /dev/zero');
      let bytes = 0;
      for await (const chunk of outputOf('ffmpeg', [], { limits: { silentSeconds: 2, totalSeconds: 2 } })) {
        if (bytes === 0) await sleep(2100);
        bytes += chunk.length;
      }
      assert.equal(bytes, 1_000_000);
    });

    it('may exit without reading its input', async (test) => {
      replaceFfmpeg(test, `${STARTS}; echo Invalid >&2; exit 1`);
      const { succeeded, log } = await wholeOutputOf('ffmpeg', [], { input: Buffer.alloc(5_000_000) });
      assert.deepEqual({ succeeded, log }, { succeeded: false, log: 'Invalid\n' });
    });

    it('is not asked about a missing file or a folder', async () => {
      await assert.rejects(triage(join(scratchFolder(), 'lost.flac')), { code: 'ENOENT' });
      await assert.rejects(triage(scratchFolder()), { code: 'EISDIR' });
    });
  },
);

describe('speech that is easy to miss', { skip }, () => {
  it('makes a wav partial when its header is behind its sound', async () => {
    const bytes = Buffer.from(readFileSync(recording('wav', '-i', sentence())));
    const sizeAt = bytes.indexOf('data') + 4;
    bytes.writeUInt32LE((bytes.readUInt32LE(sizeAt) >> 2) << 1, sizeAt);
    const file = join(scratchFolder(), 'stale.wav');
    writeFileSync(file, bytes);
    assert.equal((await triage(file)).verdict, 'partial');
  });
});
